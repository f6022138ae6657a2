BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE blobs (hash TEXT NOT NULL PRIMARY KEY, compressed BLOB NOT NULL);
INSERT INTO "blobs" VALUES('5af0d539035caffcb3ef62af8253c1db85e57d8c0e2ed6178be46c29ebb18b74',X'789C4D8BCB0AC2301444F7F72B66A9C41B530D45BBCAAFE429016D25DE42FD7B1F207616C31C98936A2960BE5481DF47DF44DF9F08BF45754C79C1B91C7D0C516B6B43CAFD099D31BDB5C4CC7F8B94522BD33970B73B407DCA3942CA053289BF6EA69672DB0EC478A76599DB08436A45DF877ECC377A01CE6F2E6C');
CREATE TABLE branch_sightings (
    repository_id TEXT NOT NULL, branch_id TEXT NOT NULL, name BLOB NOT NULL, birthmark TEXT,
    written_ns INTEGER, tip TEXT, seen_at FLOAT NOT NULL, PRIMARY KEY (repository_id, branch_id)
);
INSERT INTO "branch_sightings" VALUES('01mapcpqxhcwwdv7aqrzke95gk','01mapcpqz315zdjs23me6qtj00',X'6D61696E','1798195338 2e0d95fc21686541ebccd53fa28d1611e41a6577',1798195338829499101,'2e0d95fc21686541ebccd53fa28d1611e41a6577',1.79819533923581933976e+09);
INSERT INTO "branch_sightings" VALUES('01mapcpqxhcwwdv7aqrzke95gk','01mapcpr23fsmdyd846vr59sy9',X'666978','1798195339 2e0d95fc21686541ebccd53fa28d1611e41a6577',NULL,'8151e3d1846a8b70884950f776f644a44d405a14',1.79819533950323581696e+09);
CREATE TABLE branch_tallies (branch_id TEXT NOT NULL PRIMARY KEY, snapshots INTEGER NOT NULL);
INSERT INTO "branch_tallies" VALUES('01mapcpqz315zdjs23me6qtj00',1);
INSERT INTO "branch_tallies" VALUES('01mapcpr23fsmdyd846vr59sy9',3);
CREATE TABLE branches (
    id TEXT NOT NULL PRIMARY KEY, project_id TEXT NOT NULL, name BLOB, ended_at FLOAT, merged_into TEXT
);
INSERT INTO "branches" VALUES('01mapcpqz315zdjs23me6qtj00','01mapcpqxhjrxkz417t608aanj',X'6D61696E',NULL,NULL);
INSERT INTO "branches" VALUES('01mapcpr23fsmdyd846vr59sy9','01mapcpqxhjrxkz417t608aanj',X'666978',NULL,NULL);
CREATE TABLE checkouts (
    id TEXT NOT NULL PRIMARY KEY, repository_id TEXT NOT NULL, worktree_key BLOB NOT NULL, path BLOB NOT NULL
);
INSERT INTO "checkouts" VALUES('01mapcpqxhsjv4b3hza15cra7y','01mapcpqxhcwwdv7aqrzke95gk',X'',X'2F636F64652F73686F70');
CREATE TABLE entries (
    id TEXT NOT NULL PRIMARY KEY, revision_id TEXT NOT NULL, space_id TEXT NOT NULL, kind TEXT NOT NULL,
    project_id TEXT, at FLOAT NOT NULL, position FLOAT NOT NULL, branch_id TEXT, checkout_id TEXT,
    attended BOOLEAN, "trigger" TEXT, hypothesis TEXT, summary TEXT, note_position FLOAT, retired BOOLEAN
);
INSERT INTO "entries" VALUES('01mapcpqz3ephzk03e6d9serfg','01mapcpr148aamrnaqyfnja5t8','personal','snapshot','01mapcpqxhjrxkz417t608aanj',1.79819533923581933976e+09,1.79819533923581933976e+09,'01mapcpqz315zdjs23me6qtj00','01mapcpqxhsjv4b3hza15cra7y',1,'manual','a retired idea','a retired idea',1.79819533923581933976e+09,1);
INSERT INTO "entries" VALUES('01mapcpr3c2rtf6b6q61j9b8kh','01mapcpr3c7cnsh00y334pm6pc','personal','snapshot','01mapcpqxhjrxkz417t608aanj',1.79819533937220263483e+09,1.79819533937220263483e+09,'01mapcpr23fsmdyd846vr59sy9','01mapcpqxhsjv4b3hza15cra7y',1,'focus',NULL,'Editing total() in cart.py',NULL,0);
INSERT INTO "entries" VALUES('01mapcpr5atpybjvcntes7fqm4','01mapcpr5ahsq2p290jqpsqexj','personal','snapshot','01mapcpqxhjrxkz417t608aanj',1.79819533943412566186e+09,1.79819533943412566186e+09,'01mapcpr23fsmdyd846vr59sy9','01mapcpqxhsjv4b3hza15cra7y',1,'manual','stale cache','stale cache',1.79819533943412566186e+09,0);
INSERT INTO "entries" VALUES('01mapcpr7fpj1rte6ybv2qk7p2','01mapcpr7fazzh4t3en58s6qyb','personal','snapshot','01mapcpqxhjrxkz417t608aanj',1.79819533950323581696e+09,1.79819533950323581696e+09,'01mapcpr23fsmdyd846vr59sy9','01mapcpqxhsjv4b3hza15cra7y',0,'commit',NULL,'Commit: Sum the order',NULL,0);
CREATE TABLE meta (key TEXT NOT NULL PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "meta" VALUES('machine_id','c2e422f94c3142b1c10d077d949152e6');
CREATE TABLE project_aliases (
    kind TEXT NOT NULL, value BLOB NOT NULL, project_id TEXT NOT NULL, PRIMARY KEY (kind, value)
);
INSERT INTO "project_aliases" VALUES('origin',X'6578616D706C652E636F6D2F61636D652F73686F70','01mapcpqxhjrxkz417t608aanj');
CREATE TABLE projects (id TEXT NOT NULL PRIMARY KEY, name BLOB NOT NULL, merged_into TEXT);
INSERT INTO "projects" VALUES('01mapcpqxhjrxkz417t608aanj',X'73686F70',NULL);
CREATE TABLE repositories (
    id TEXT NOT NULL PRIMARY KEY, project_id TEXT NOT NULL, common_dir BLOB, birthmark TEXT,
    root_commit TEXT, origin BLOB, watched BOOLEAN NOT NULL
);
INSERT INTO "repositories" VALUES('01mapcpqxhcwwdv7aqrzke95gk','01mapcpqxhjrxkz417t608aanj',X'2F636F64652F73686F702F2E676974','1798195338813016957','2e0d95fc21686541ebccd53fa28d1611e41a6577',X'6578616D706C652E636F6D2F61636D652F73686F70',1);
CREATE TABLE revision_blobs (
    revision_id TEXT NOT NULL, role TEXT NOT NULL, hash TEXT NOT NULL, PRIMARY KEY (revision_id, role)
);
INSERT INTO "revision_blobs" VALUES('01mapcpr3c7cnsh00y334pm6pc','diff','5af0d539035caffcb3ef62af8253c1db85e57d8c0e2ed6178be46c29ebb18b74');
INSERT INTO "revision_blobs" VALUES('01mapcpr5ahsq2p290jqpsqexj','diff','5af0d539035caffcb3ef62af8253c1db85e57d8c0e2ed6178be46c29ebb18b74');
CREATE TABLE revisions (
    id TEXT NOT NULL PRIMARY KEY, entry_id TEXT NOT NULL, space_id TEXT NOT NULL, stamp INTEGER NOT NULL,
    action TEXT NOT NULL, kind TEXT NOT NULL, project_id TEXT, at FLOAT NOT NULL, machine_id TEXT NOT NULL,
    body TEXT NOT NULL
);
INSERT INTO "revisions" VALUES('01mapcpqz3bvycw0zrk3c9e7fm','01mapcpqz3ephzk03e6d9serfg','personal',1798195339235,'put','snapshot','01mapcpqxhjrxkz417t608aanj',1.79819533923581933976e+09,'c2e422f94c3142b1c10d077d949152e6','{"trigger":"manual","branch_id":"01mapcpqz315zdjs23me6qtj00","branch":"main","checkout_id":"01mapcpqxhsjv4b3hza15cra7y","worktree":"/code/shop","machine":"laptop","attended":true,"commit":"2e0d95fc21686541ebccd53fa28d1611e41a6577","subject":"Start","own_commit":"2e0d95fc21686541ebccd53fa28d1611e41a6577","default_tips":{"refs/heads/main":"2e0d95fc21686541ebccd53fa28d1611e41a6577"},"state":null,"fingerprint":"47073947cec56edd894c7c9f97edf155","files":[],"totals":{"files":0,"added":0,"removed":0},"cuts":[],"snippet":[],"draft":"Commit: Start","note":{"hypothesis":"a retired idea","at":1798195339.2358193},"work":{"commits":0,"lines":0},"position":null}');
INSERT INTO "revisions" VALUES('01mapcpr148aamrnaqyfnja5t8','01mapcpqz3ephzk03e6d9serfg','personal',1798195339300,'put','snapshot','01mapcpqxhjrxkz417t608aanj',1.79819533923581933976e+09,'c2e422f94c3142b1c10d077d949152e6','{"trigger":"manual","branch_id":"01mapcpqz315zdjs23me6qtj00","branch":"main","checkout_id":"01mapcpqxhsjv4b3hza15cra7y","worktree":"/code/shop","machine":"laptop","attended":true,"commit":"2e0d95fc21686541ebccd53fa28d1611e41a6577","subject":"Start","own_commit":"2e0d95fc21686541ebccd53fa28d1611e41a6577","default_tips":{"refs/heads/main":"2e0d95fc21686541ebccd53fa28d1611e41a6577"},"state":null,"fingerprint":"47073947cec56edd894c7c9f97edf155","files":[],"totals":{"files":0,"added":0,"removed":0},"cuts":[],"snippet":[],"draft":"Commit: Start","note":{"hypothesis":"a retired idea","at":1798195339.2358193,"retired_at":1798195339.3008718,"retired_by":"done"},"work":{"commits":0,"lines":0},"position":null}');
INSERT INTO "revisions" VALUES('01mapcpr3c7cnsh00y334pm6pc','01mapcpr3c2rtf6b6q61j9b8kh','personal',1798195339372,'put','snapshot','01mapcpqxhjrxkz417t608aanj',1.79819533937220263483e+09,'c2e422f94c3142b1c10d077d949152e6','{"trigger":"focus","branch_id":"01mapcpr23fsmdyd846vr59sy9","branch":"fix","checkout_id":"01mapcpqxhsjv4b3hza15cra7y","worktree":"/code/shop","machine":"laptop","attended":true,"commit":"2e0d95fc21686541ebccd53fa28d1611e41a6577","subject":"Start","own_commit":null,"default_tips":{"refs/heads/main":"2e0d95fc21686541ebccd53fa28d1611e41a6577"},"state":null,"fingerprint":"ce3abe0bdcf6286b53ca2733b746e274","files":[{"path":"cart.py","status":"modified","added":1,"removed":1,"line":2}],"totals":{"files":1,"added":1,"removed":1},"cuts":[],"snippet":[{"number":1,"mark":" ","text":"def total(order):"},{"number":2,"mark":"+","text":"    return order.sum"}],"draft":"Editing total() in cart.py","note":null,"work":{"commits":0,"lines":0},"position":null}');
INSERT INTO "revisions" VALUES('01mapcpr5ahsq2p290jqpsqexj','01mapcpr5atpybjvcntes7fqm4','personal',1798195339434,'put','snapshot','01mapcpqxhjrxkz417t608aanj',1.79819533943412566186e+09,'c2e422f94c3142b1c10d077d949152e6','{"trigger":"manual","branch_id":"01mapcpr23fsmdyd846vr59sy9","branch":"fix","checkout_id":"01mapcpqxhsjv4b3hza15cra7y","worktree":"/code/shop","machine":"laptop","attended":true,"commit":"2e0d95fc21686541ebccd53fa28d1611e41a6577","subject":"Start","own_commit":null,"default_tips":{"refs/heads/main":"2e0d95fc21686541ebccd53fa28d1611e41a6577"},"state":null,"fingerprint":"ce3abe0bdcf6286b53ca2733b746e274","files":[{"path":"cart.py","status":"modified","added":1,"removed":1,"line":2}],"totals":{"files":1,"added":1,"removed":1},"cuts":[],"snippet":[{"number":1,"mark":" ","text":"def total(order):"},{"number":2,"mark":"+","text":"    return order.sum"}],"draft":"Editing total() in cart.py","note":{"hypothesis":"stale cache","next":"log the key","at":1798195339.4341257},"work":{"commits":0,"lines":0},"position":null}');
INSERT INTO "revisions" VALUES('01mapcpr7fazzh4t3en58s6qyb','01mapcpr7fpj1rte6ybv2qk7p2','personal',1798195339503,'put','snapshot','01mapcpqxhjrxkz417t608aanj',1.79819533950323581696e+09,'c2e422f94c3142b1c10d077d949152e6','{"trigger":"commit","branch_id":"01mapcpr23fsmdyd846vr59sy9","branch":"fix","checkout_id":"01mapcpqxhsjv4b3hza15cra7y","worktree":"/code/shop","machine":"laptop","attended":false,"commit":"8151e3d1846a8b70884950f776f644a44d405a14","subject":"Sum the order","own_commit":"8151e3d1846a8b70884950f776f644a44d405a14","default_tips":{"refs/heads/main":"2e0d95fc21686541ebccd53fa28d1611e41a6577"},"state":null,"fingerprint":"d0f05c573eec9df245b8fcf7b620ba9c","files":[],"totals":{"files":0,"added":0,"removed":0},"cuts":[],"snippet":[],"draft":"Commit: Sum the order","note":null,"work":{"commits":1,"lines":0},"position":null}');
CREATE TABLE spaces (id TEXT NOT NULL PRIMARY KEY, kind TEXT NOT NULL, name TEXT NOT NULL);
INSERT INTO "spaces" VALUES('personal','personal','Personal');
CREATE TABLE visits (
    checkout_id TEXT NOT NULL, branch_id TEXT NOT NULL, seen_at FLOAT, present BOOLEAN NOT NULL,
    returned_at FLOAT, absent_since FLOAT, checkout_absent_since FLOAT, baseline TEXT,
    PRIMARY KEY (checkout_id, branch_id)
);
INSERT INTO "visits" VALUES('01mapcpqxhsjv4b3hza15cra7y','01mapcpqz315zdjs23me6qtj00',1.79819533923581933976e+09,0,NULL,NULL,NULL,'47073947cec56edd894c7c9f97edf155');
INSERT INTO "visits" VALUES('01mapcpqxhsjv4b3hza15cra7y','01mapcpr23fsmdyd846vr59sy9',1.79819533943412566186e+09,0,NULL,NULL,NULL,'ce3abe0bdcf6286b53ca2733b746e274');
CREATE INDEX revisions_by_entry ON revisions (entry_id);
CREATE INDEX revision_blobs_by_hash ON revision_blobs (hash);
CREATE INDEX branches_by_name ON branches (project_id, name);
CREATE UNIQUE INDEX repositories_by_folder ON repositories (common_dir);
CREATE UNIQUE INDEX checkouts_by_repository ON checkouts (repository_id, worktree_key);
CREATE INDEX entries_by_project ON entries (project_id, position);
CREATE INDEX entries_by_branch ON entries (branch_id, position);
CREATE INDEX entries_by_place ON entries (branch_id, checkout_id, attended, position);
CREATE INDEX entries_with_notes ON entries (branch_id, note_position) WHERE note_position IS NOT NULL;
CREATE INDEX entries_unattended ON entries (checkout_id, at) WHERE attended = 0;
COMMIT;
