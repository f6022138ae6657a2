from wherewasi.cli.main import main

main()
