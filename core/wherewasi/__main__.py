from wherewasi.cli.start import main

main()
