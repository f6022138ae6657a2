"""Made-up secrets in the places where people write them, and ordinary text that looks like them.

Tokens are put together at run time, so that scanners find no secret in this file. «» marks what is masked.
"""

import base64
import hashlib
import re
import textwrap

from wherewasi.model.masking.mask import MASK


def noise(length, seed="noise"):
    encoded = base64.b64encode(hashlib.shake_128(seed.encode()).digest(length * 2)).decode()
    return encoded.replace("+", "").replace("/", "")[:length]


def hexadecimal(length):
    return hashlib.shake_128(b"hex").hexdigest(length)[:length]


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def plain(marked):
    return marked.replace("«", "").replace("»", "")


def hidden(marked):
    return re.sub("«.*?»", MASK, marked, flags=re.DOTALL)


def as_diff(path, text, marker="+", newline="\n"):
    lines = "".join(marker + line + newline for line in text.split("\n"))
    return f"diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n@@ -1,9 +1,9 @@\n{lines}"


TOKENS = [
    *(f"gh{kind}_" + noise(36) for kind in "pousr"),
    "github_" + "pat_" + noise(22) + "_" + noise(59),
    "gl" + "pat-" + noise(20),
    "AK" + "IA" + noise(16).upper(),
    "AI" + "za" + noise(35),
    "ya" + "29." + noise(60),
    "xo" + "xb-" + "1234567890-" + noise(24),
    "sk" + "_live_" + noise(24),
    "wh" + "sec_" + noise(32),
    "sk" + "-" + noise(48),
    "sk" + "-proj-" + noise(40) + "_" + noise(40),
    "sk" + "-ant-api03-" + noise(90),
    "hf" + "_" + noise(34),
    "npm" + "_" + noise(36),
    "pypi" + "-Ag" + noise(80),
    "SG" + "." + noise(22) + "." + noise(43),
    "tvly" + "-dev-" + noise(32),
    "ey" + "J" + noise(30) + ".ey" + "J" + noise(60) + "." + noise(43),
]
BEGIN, END = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))
BODY = textwrap.wrap(base64.b64encode(hashlib.shake_128(b"key").digest(370)).decode(), 64)

IN_ANY_TEXT = [
    'password = "«swordfish»"',
    "password = '«correct horse battery staple»'",
    'password = "«with \\" quote»"',
    'password = "«never closed»',
    'db_password: str = "«swordfish»"',
    'connect(user="ann", passwd="«swordfish»", port=5)',
    'config["api_key"] = b"«swordfish»"',
    'if password == "«swordfish»":',
    "const clientSecret = `«swordfish»`;",
    'apiKey := "«swordfish»"',
    'var password string = "«swordfish»"',
    "'password' => '«swordfish»',",
    "define('DB_PASSWORD', '«hunter22»');",
    '{"password":"«swordfish»","user":"ann"}',
    '"{\\"password\\": \\"«swordfish»\\"}"',
    'token = "«abc123»"',
    f"token: «{noise(20)}»",
    "  password: «swordfish»",
    "  password: «hunter2» # staging",
    "password = «hunter2»",
    "spring.datasource.password=«p@ssw0rd!»",
    "export DB_PASS=«swordfish»",
    "DB_PASS=«sword.fish»",
    f"bot_token: «{noise(24)}.{noise(6)}.{noise(27)}»",
    "PGPASSWORD=«swordfish» psql",
    "ENV DB_PASSWORD «hunter2»",
    f"AWS_SECRET_ACCESS_KEY=«{noise(20)}/{noise(19)}»",
    "API_KEY=«" + "0a1b2c3d" * 4 + "»",
    "<password>«swordfish»</password>",
    '<add key="ApiKey" value="«swordfish»"/>',
    "Server=db;Password=«swordfish»;Database=shop",
    "deploy --password=«swordfish» --fast",
    "deploy --password «hunter2» --fast",
    "https://example.test/?api_key=«swordfish»&page=2",
    "postgres://ann:«p@ss:word»@example.test/shop",
    "redis://:«swordfish»@example.test",
    "https://hooks.slack" + f".com/services/«T0123/B0123/{noise(24)}»",
    'curl -H "Authorization: Bearer «abc123»"',
    "Authorization: Basic «YW5uOnB3»",
    f"try Bearer «{noise(30)}» next",
    "staging password is «hunter2», ask Ann",
    'İ \udcff password = "«pä\udc80ss»"',
]
ORDINARY = [
    "",
    "token = cache.get(token)",
    "password: str",
    "password: string",
    "password: SecretStr | None = None",
    "max_tokens = 4096",
    "token: expires too early",
    "password: expired",
    "the password is wrong after a reset",
    "Fix password reset: token was reused",
    'password = os.environ["DB_PASSWORD"]',
    "password = process.env.DB_PASSWORD",
    "self.password = password",
    'user_pass = "%s:%s" % pair',
    "AUTH=CRAM-MD5",
    "token = oauth2client.v1beta.token",
    "password = new_password",
    "password = password2",
    "login(user=user, password=password)",
    'password = input("Password: ") or "x"',
    'password = ""',
    'PASSWORD_FIELD = "user_password"',
    'API_KEY = "api-key"',
    '"password": "Enter your password"',
    'fields = ("password", "address1")',
    'token_type = "bearer"',
    'eos_token = "</s>"',
    'token = "identifier"',
    "DB_PASS=${DB_PASS}",
    "DB_PASS=$OTHER",
    "token: ${{ secrets.TOKEN }}",
    'api_key = "<your key>"',
    'url = f"postgres://{user}:{password}@{host}"',
    "http://example.test:8080/@ann",
    "git@example.test:ann/shop.git",
    'headers["Authorization"] = f"Bearer {token}"',
    "Authorization: Bearer token is missing",
    "--password-file ./pw --token --verbose",
    "revert " + hashlib.sha1(b"").hexdigest(),
    'key = "' + hashlib.md5(b"").hexdigest() + '"',
    "id: 123e4567-e89b-12d3-a456-426614174000",
    '"integrity": "sha512-' + noise(86) + '=="',
    "\n".join(hashlib.sha256(bytes(n)).hexdigest() for n in range(6)),
    "index 3f2a1bc..9e8d7c6 100644",
    "src/auth/token.py",
    "task-" + noise(30),
    f'if line == "{BEGIN}":\n    return parse_private_key(line)',
    "\n".join(["-----BEGIN CERTIFICATE-----", *BODY, "-----END CERTIFICATE-----"]),
]

MIXED = "«Lantern" + "Walnut4821»"
LETTERS = "«Violet" + "BadgerOrbit»"
PHRASE = "«amber river walnut orbit»"
KEY = f"«{noise(32)}»"
HEX = f"«{hexadecimal(32)}»"
BASE64 = f"«{encoded('walnut orbit 4821')}»"

# For each module of rules, files and their text. One with no «» must stay as it is.
IN_FILES = {
    "assignments": [
        ("app.yml", f"db:\n  password: {LETTERS}\n  host: db"),
        ("app.yml", "password: «hashed»"),
        ("app.py", "password: hashed"),
        ("app.ts", "  password: VioletBadgerOrbit"),
        ("app.ini", f"passphrase = {PHRASE}"),
        ("app.yml", f"password: &shared {MIXED}"),
        ("app.yml", f"api_key: >-\n  {KEY}\nhost: db"),
        ("app.yml", f"db:\n  password: |\n    {LETTERS}\n  host: db"),
        ("app.py", f'SECRET_KEY = (\n    "{KEY}"\n    "{KEY}"\n)'),
        ("app.py", f"SECRET_KEY = '«{noise(20)}$(a!b#c{noise(20, 'more')}»'"),
        ("App.java", f'static final String API_SECRET =\n    "{LETTERS}";'),
        ("app.go", f'var signingKey = []byte("{LETTERS}")'),
        ("app.rs", f'const API_KEY: &\'static str = "{KEY}";'),
        ("app.c", f'static const char password[] = "{MIXED}";'),
        ("App.cs", f'public string Password {{ get; set; }} = "{MIXED}";'),
        ("app.py", f'connect("host=db password={LETTERS} dbname=shop")'),
        ("run.sh", f"export MAPS_KEY={HEX}"),
        ("app.py", 'password = password.encode("utf-8")'),
        ("app.py", "def sign(private_key: Ed25519PrivateKey):"),
        ("schema.json", '"password": {"type": "string"}'),
        ("app.js", 'const kind = hidden ? "password" : "plain";'),
    ],
    "candidates": [
        ("app.py", f'password = "{PHRASE}"'),
        ("app.py", f'reset_password = "{MIXED}"'),
        ("app.py", 'RESET_PASSWORD = "account"'),
        ("app.py", 'password = "changeme"'),
        ("app.py", f'public_key = "{noise(40)}"'),
        ("app.js", "password: 'Too short',"),
        ("app.json", '"password": "«Jelszo»"'),
        ("locales/hu.json", '"password": "Jelszo"'),
        ("tests/test_login.py", 'password = "swordfish"'),
        ("tests/test_login.py", f'password = "{LETTERS}"'),
        ("values.yaml", "secret: shop-tls"),
        ("package.json", '"check-password": "1.2.1",'),
    ],
    "phrases": [
        ("wifi.h", f'#define WIFI_PASS "{LETTERS}"'),
        ("Dockerfile", f"ENV NPM_TOKEN {KEY}"),
        ("redis.conf", f"requirepass {LETTERS}"),
        ("build.gradle", f'storePassword "{LETTERS}"'),
        ("App.java", f'source.setPassword("{LETTERS}");'),
        ("router.cfg", f"enable secret 0 {MIXED}"),
        ("notes.md", f"The password for staging is {LETTERS}."),
        ("app.py", 'keyring.set_password("shop", user, password)'),
        ("notes.md", f"**Password:** `{MIXED}`"),
        ("notes.md", "**Secret Rotation**"),
        ("notes.md", "Fix password: ResetLinkView crashes"),
        ("notes.md", "The token is base64-encoded."),
        ("common.conf", "password requisite pam_pwquality.so"),
    ],
    "defaults": [
        ("app.js", f"const secret = process.env.SIGNING ?? '{LETTERS}';"),
        ("app.py", f'env("DB_PASSWORD", default="{LETTERS}")'),
        ("app.rb", f'ENV.fetch("DB_PASSWORD") {{ "{MIXED}" }}'),
        ("app.rs", f'var("JWT_SECRET").unwrap_or("{KEY}".into())'),
        ("run.sh", f': "${{DB_PASSWORD:={LETTERS}}}"'),
        ("app.yml", f"password: ${{DB:{MIXED}}}"),
        ("app.yml", "password: ${DB_PASSWORD:?missing}"),
        ("app.py", 'if name == "password" or "mail" in name:'),
    ],
    "pairs": [
        ("pod.yaml", f"- name: SMTP_PASSWORD\n  value: {LETTERS}\n- name: HOST\n  value: mail"),
        ("pod.yaml", f"- value: {MIXED}\n  name: SMTP_PASSWORD"),
        ("task.json", f'{{\n  "name": "API_TOKEN",\n  "value": "{KEY}"\n}}'),
        ("main.tf", f'variable "admin_password" {{\n  type    = string\n  default = "{LETTERS}"\n}}'),
        ("app.py", f'os.getenv(\n    "DB_PASSWORD",\n    "{LETTERS}",\n)'),
        ("login.js", f"cy.get('#password').type('{MIXED}')"),
        ("pod.yaml", "- name: HOST\n  value: mailhost\n- name: SMTP_PASSWORD\n  valueFrom: {}"),
        ("main.tf", 'variable "password" {\n  type = string\n}\nvariable "zone" {\n  default = "west"\n}'),
    ],
    "elements": [
        ("site.xml", f"<name>db.password</name>\n<value>{LETTERS}</value>"),
        ("Keys.plist", f"<key>ClientSecret</key>\n<string>{KEY}</string>"),
        ("app.xml", f'<meta-data\n  android:name="API_KEY"\n  android:value="{KEY}"/>'),
        ("app.xml", f'<entry key="password">{LETTERS}</entry>'),
        ("app.xml", f'<add value="{MIXED}" key="Password"/>'),
        ("form.html", '<label for="password">Jelszo</label>'),
    ],
    "calls": [
        ("app.py", f'imap.login(USER, "{PHRASE}")'),
        ("app.py", f'get(url, auth=("ann", "{LETTERS}"))'),
        ("app.php", f'mysqli_connect("localhost", "root", "{LETTERS}", "inventory");'),
        ("app.go", f'request.SetBasicAuth("ann", "{LETTERS}")'),
        ("app.rb", f"request.basic_auth 'ann', '{MIXED}'"),
        ("app.ino", f'WiFi.begin("Attic", "{LETTERS}");'),
        ("app.js", f'jwt.sign({{ id, role }}, "{LETTERS}", options);'),
        ("app.js", f'btoa("ann:{MIXED}")'),
        ("app.py", f'WeatherClient("{KEY}")'),
        ("app.py", f'open_tunnel(host, "root", "{MIXED}")'),
        ("App.java", f'store.load(stream, "{LETTERS}".toCharArray());'),
        ("app.py", 'button.connect("clicked", "on_button_clicked")'),
        ("app.py", 'jwt.decode(token, key, "HS256")'),
        ("app.js", 'user.login("google", "redirect")'),
        ("App.java", 'new SecretKeySpec(bytes, "HmacSHA256");'),
    ],
    "command_lines": [
        ("Makefile", f"push:\n\tdocker login -u ci -p {LETTERS} example.test"),
        ("run.sh", f"mysql -h db \\\n  -p{LETTERS} shop"),
        ("run.sh", "sshpass -p «swordfish» ssh host"),
        ("Dockerfile", f'RUN echo "root:{MIXED}" | chpasswd'),
        ("ci.yml", f"script:\n  - curl --user ann:{LETTERS} https://example.test"),
        ("pod.yaml", f"args:\n  - --password\n  - {LETTERS}"),
        ("app.py", f'run(["mysql", "-u", "root", "-p{MIXED}"])'),
        ("run.ps1", f'ConvertTo-SecureString "{MIXED}" -AsPlainText'),
        ("run.sh", f"publish -u ann -p {MIXED}"),
        ("run.sh", 'mysql -p"$DB_PASSWORD" shop\nmkdir -p build'),
        ("run.sh", "docker run -u 1000:1000 -p 3306:3306 mysql"),
        ("run.sh", "docker build --secret id=npm,src=.npmrc ."),
        ("notes.md", "Give --password twice."),
    ],
    "databases": [
        ("init.sql", f"CREATE USER 'ann'@'%' IDENTIFIED BY '{LETTERS}';"),
        ("init.sql", f"ALTER USER ann IDENTIFIED BY {MIXED};"),
        ("init.sql", f"CREATE ROLE ann\n  LOGIN PASSWORD '{PHRASE}';"),
        ("app.go", f'dsn := "ann:{LETTERS}@tcp(db)/shop"'),
        ("app.properties", f"url=jdbc:oracle:thin:ann/{MIXED}@db:1521:shop"),
        ("app.go", 'Sprintf("%s:%s@tcp(%s)/shop", user, password, host)'),
        ("notes.md", "A library is identified by 'name'."),
    ],
    "kubernetes": [
        ("app.yaml", f"kind: Secret\ndata:\n  mail: «{noise(32)}»\ntype: Opaque"),
        ("app.yaml", f"data:\n  mail: «{noise(32)}»\nkind: Secret"),
        ("app.yaml", f"stringData:\n  host: mailhost\n  mail: {LETTERS}"),
        ("app.yaml", f"  mail: {BASE64}"),
        ("app.json", f'"kind": "Secret",\n"data": {{\n  "mail": "{BASE64}"\n}}'),
        ("app.yaml", "kind: Secret\n---\nkind: ConfigMap\ndata:\n  level: verbose"),
        ("app.yaml", f"kind: Secret\ndata:\n  ca.crt: {encoded('-----BEGIN CERTIFICATE-----')}"),
    ],
    "urls": [
        ("links.txt", f"https://example.test/a?X-Amz-Expires=60&X-Amz-Signature={HEX}"),
        ("page.html", f'<script src="https://example.test/js?key={KEY}&v=3">'),
        ("app.js", f'init("https://{HEX}@errors.example.test/42")'),
        ("app.yml", f"url: https://example.test/hooks/{KEY}/run"),
        ("app.py", f'"https://example.test/bot123456789:«AA{noise(33)}»/send"'),
        ("links.txt", f"https://example.test/webhook/commit/{hexadecimal(40)}"),
        ("links.txt", f"https://example.test/document/d/{noise(44)}/edit"),
        ("notes.md", "postgres://user:password@localhost/shop"),
    ],
    "headers": [
        ("get.http", f"Cookie: theme=dark; sid={KEY}"),
        ("get.http", f"Authorization: {KEY}"),
        ("app.py", f'cookies={{"session": "{KEY}"}}'),
        ("get.http", "Cookie: theme=dark; language=en"),
    ],
    "tokens": [
        ("app.py", f'x = "«acme_{noise(32)}»"'),
        ("app.py", f'x = "«acme-prod-{hexadecimal(40)}»"'),
        ("app.py", f'x = "«acmq{hexadecimal(32)}»"'),
        ("app.py", f'x = "«ac.st.{noise(40)}»"'),
        ("app.py", f'x = "«pat{noise(14)}.{hexadecimal(64)}»"'),
        ("app.py", f'x = "price_{noise(24)}"'),
        ("app.py", f'order_id = "acme_{noise(32)}"'),
        ("app.py", "def test_sha256_hmac_with_base64_v2_encoding_utf8():"),
        ("page.html", f'<img src="logo-{hexadecimal(32)}.png">'),
        ("notes.md", f"Change-Id I{hexadecimal(40)}"),
        ("hosts", f"ssh-ed25519 AAAAC3{noise(62)} ann@host"),
    ],
}
