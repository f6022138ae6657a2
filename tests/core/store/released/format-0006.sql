BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO alembic_version VALUES('0006');
CREATE TABLE blobs (hash TEXT NOT NULL PRIMARY KEY, compressed BLOB NOT NULL);
CREATE TABLE branch_sightings (
    repository_id TEXT NOT NULL, branch_id TEXT NOT NULL, name BLOB NOT NULL, birthmark TEXT,
    written_ns INTEGER, tip TEXT, seen_at FLOAT NOT NULL, PRIMARY KEY (repository_id, branch_id)
);
INSERT INTO branch_sightings VALUES('01mapcpqxhcwwdv7aqrzke95gk','01mapcpqz315zdjs23me6qtj00',X'6D61696E','1798195338 2e0d95fc21686541ebccd53fa28d1611e41a6577',1798195338829499101,'2e0d95fc21686541ebccd53fa28d1611e41a6577',1.79819533923581933976e+09);
INSERT INTO branch_sightings VALUES('01mapcpqxhcwwdv7aqrzke95gk','01mapcpr23fsmdyd846vr59sy9',X'666978','1798195339 2e0d95fc21686541ebccd53fa28d1611e41a6577',NULL,'8151e3d1846a8b70884950f776f644a44d405a14',1.79819533950323581696e+09);
CREATE TABLE branch_tallies (branch_id TEXT NOT NULL PRIMARY KEY, snapshots INTEGER NOT NULL);
INSERT INTO branch_tallies VALUES('01mapcpqz315zdjs23me6qtj00',1);
INSERT INTO branch_tallies VALUES('01mapcpr23fsmdyd846vr59sy9',3);
CREATE TABLE branches (
    id TEXT NOT NULL PRIMARY KEY, project_id TEXT NOT NULL, name BLOB, ended_at FLOAT, merged_into TEXT
);
INSERT INTO branches VALUES('01mapcpqz315zdjs23me6qtj00','01mapcpqxhjrxkz417t608aanj',X'6D61696E',NULL,NULL);
INSERT INTO branches VALUES('01mapcpr23fsmdyd846vr59sy9','01mapcpqxhjrxkz417t608aanj',X'666978',NULL,NULL);
CREATE TABLE checkouts (
    id TEXT NOT NULL PRIMARY KEY, repository_id TEXT NOT NULL, worktree_key BLOB NOT NULL, path BLOB NOT NULL
);
INSERT INTO checkouts VALUES('01mapcpqxhsjv4b3hza15cra7y','01mapcpqxhcwwdv7aqrzke95gk',X'',X'2F636F64652F73686F70');
CREATE TABLE entries (
    id TEXT NOT NULL PRIMARY KEY, revision_id TEXT NOT NULL, space_id TEXT NOT NULL, kind TEXT NOT NULL,
    project_id TEXT, at FLOAT NOT NULL, position FLOAT NOT NULL, branch_id TEXT, checkout_id TEXT,
    attended BOOLEAN, "trigger" TEXT, hypothesis TEXT, summary TEXT, note_position FLOAT, retired BOOLEAN
, natural_key TEXT);
INSERT INTO entries VALUES('01mapcpqz3ephzk03e6d9serfg','01mapcpr148aamrnaqyfnja5t8','personal','snapshot','01mapcpqxhjrxkz417t608aanj',1.79819533923581933976e+09,1.79819533923581933976e+09,'01mapcpqz315zdjs23me6qtj00','01mapcpqxhsjv4b3hza15cra7y',1,'manual','a retired idea','a retired idea',1.79819533923581933976e+09,1,NULL);
INSERT INTO entries VALUES('01mapcpr3c2rtf6b6q61j9b8kh','01mapcpr3c7cnsh00y334pm6pc','personal','snapshot','01mapcpqxhjrxkz417t608aanj',1.79819533937220263483e+09,1.79819533937220263483e+09,'01mapcpr23fsmdyd846vr59sy9','01mapcpqxhsjv4b3hza15cra7y',1,'focus',NULL,'Editing total() in cart.py',NULL,0,NULL);
INSERT INTO entries VALUES('01mapcpr5atpybjvcntes7fqm4','01mapcpr5ahsq2p290jqpsqexj','personal','snapshot','01mapcpqxhjrxkz417t608aanj',1.79819533943412566186e+09,1.79819533943412566186e+09,'01mapcpr23fsmdyd846vr59sy9','01mapcpqxhsjv4b3hza15cra7y',1,'manual','stale cache','stale cache',1.79819533943412566186e+09,0,NULL);
INSERT INTO entries VALUES('01mapcpr7fpj1rte6ybv2qk7p2','01mapcpr7fazzh4t3en58s6qyb','personal','snapshot','01mapcpqxhjrxkz417t608aanj',1.79819533950323581696e+09,1.79819533950323581696e+09,'01mapcpr23fsmdyd846vr59sy9','01mapcpqxhsjv4b3hza15cra7y',0,'commit',NULL,'Commit: Sum the order',NULL,0,NULL);
INSERT INTO entries VALUES('5bwjk8hyqa437a17a5da3qzmq0','01mapk7hggs62d2arx09pda2aa','personal','memory','01mapcpqxhjrxkz417t608aanj',1735732800.0,1735732800.0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'fact-0f49wngy8v0rqx2jy1zhfk3s1m');
INSERT INTO entries VALUES('3ndh5skmapyarrbhmrffaz8qex','01mapt29agb3n13rzvq2f3zd5k','personal','finding','01mapcpqxhjrxkz417t608aanj',1.79820934894469070431e+09,1.79820934894469070431e+09,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE meta (key TEXT NOT NULL PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO meta VALUES('machine_id','c2e422f94c3142b1c10d077d949152e6');
INSERT INTO meta VALUES('index_rules','1 3.1.0');
INSERT INTO meta VALUES('embedding_space','{"id": "9c11f7f9450f756e", "provider": "local", "model": "Xenova/all-MiniLM-L6-v2", "url": "", "dimensions": 384, "unrelated": 0.06820603572961056, "related": 0.4111674626668294, "probe": [0.0491, 0.0414, -0.0317, -0.0131, 0.0013, -0.0298, -0.0225, 0.0085, 0.0927, -0.0106, 0.0221, -0.0165, 0.0196, -0.052, -0.074, -0.0612, -0.0066, -0.1022, -0.0776, -0.0342, -0.0366, -0.0092, -0.0596, -0.0171, 0.0211, 0.0552, -0.044, -0.0315, 0.019, -0.0289, -0.092, 0.0178, 0.0177, 0.1224, -0.0393, -0.0579, 0.0122, -0.0013, 0.0112, -0.0264, 0.0633, 0.0117, -0.0192, -0.0602, 0.0456, -0.0418, -0.0354, -0.0343, 0.1125, -0.0523, -0.1281, 0.0219, -0.0153, -0.1021, -0.0027, 0.0312, -0.0243, 0.0252, 0.035, 0.0372, 0.0196, -0.0433, 0.0829, 0.0527, 0.0202, -0.0467, -0.0023, -0.0399, 0.0158, 0.0783, 0.0689, 0.058, -0.0491, 0.0399, -0.0078, -0.0023, -0.0369, -0.0211, 0.0048, -0.0886, 0.0222, 0.0206, -0.0647, 0.076, 0.029, -0.0649, 0.0756, -0.033, -0.0504, -0.0906, 0.0143, 0.0108, 0.0046, -0.0724, -0.0916, 0.0046, 0.069, 0.0576, 0.0148, 0.059, 0.0171, 0.001, -0.0276, 0.1132, -0.0977, -0.037, 0.0592, 0.1103, -0.1226, 0.0136, 0.0234, -0.0149, -0.0198, 0.0148, -0.0416, 0.0321, -0.0277, -0.0433, 0.0069, 0.0913, 0.0766, 0.0809, -0.0514, -0.0347, 0.0201, 0.0532, 0.0028, -0.0, -0.0583, -0.026, 0.0578, -0.0718, 0.0121, 0.0349, -0.0164, 0.0646, 0.0544, 0.0836, 0.0005, 0.0742, 0.0089, -0.0308, -0.0197, -0.0043, 0.0422, 0.0015, -0.0901, -0.0317, 0.0981, -0.1016, 0.029, 0.0426, 0.0573, 0.0575, 0.001, 0.0064, 0.038, 0.0106, -0.0154, 0.0072, -0.1122, -0.0326, 0.0485, -0.0895, 0.1111, -0.0216, 0.0929, 0.0041, -0.0296, 0.0061, -0.0259, 0.0081, -0.069, 0.0432, -0.0324, 0.0145, 0.0142, 0.1031, 0.0039, 0.0086, 0.0145, 0.0041, 0.0183, -0.0428, 0.088, 0.0246, 0.0149, 0.122, -0.0282, -0.0505, -0.0281, -0.0253, -0.0172, 0.0463, 0.0089, 0.0778, 0.0285, -0.003, 0.0271, -0.0105, 0.1165, -0.0091, 0.083, -0.077, 0.0064, 0.0302, -0.0754, -0.0159, -0.0266, -0.0716, -0.0546, -0.0092, 0.0655, -0.0758, 0.0657, 0.032, -0.0412, 0.0089, -0.0348, 0.0746, 0.0192, 0.0217, -0.0433, 0.0, 0.0123, -0.0123, 0.0604, 0.0191, 0.1514, -0.0134, -0.0022, 0.0266, -0.0352, 0.0528, 0.0371, -0.0261, 0.0389, -0.015, 0.0396, 0.1357, 0.0861, -0.082, -0.0371, -0.0263, -0.0679, 0.0385, -0.0081, 0.0115, -0.0508, 0.0067, 0.034, -0.0601, -0.0024, 0.0636, -0.066, -0.0159]}');
CREATE TABLE project_aliases (
    kind TEXT NOT NULL, value BLOB NOT NULL, project_id TEXT NOT NULL, PRIMARY KEY (kind, value)
);
INSERT INTO project_aliases VALUES('origin',X'6578616D706C652E636F6D2F61636D652F73686F70','01mapcpqxhjrxkz417t608aanj');
CREATE TABLE projects (id TEXT NOT NULL PRIMARY KEY, name BLOB NOT NULL, merged_into TEXT);
INSERT INTO projects VALUES('01mapcpqxhjrxkz417t608aanj',X'73686F70',NULL);
CREATE TABLE repositories (
    id TEXT NOT NULL PRIMARY KEY, project_id TEXT NOT NULL, common_dir BLOB, birthmark TEXT,
    root_commit TEXT, origin BLOB, watched BOOLEAN NOT NULL
);
INSERT INTO repositories VALUES('01mapcpqxhcwwdv7aqrzke95gk','01mapcpqxhjrxkz417t608aanj',X'2F636F64652F73686F702F2E676974','1798195338813016957','2e0d95fc21686541ebccd53fa28d1611e41a6577',X'6578616D706C652E636F6D2F61636D652F73686F70',1);
CREATE TABLE revision_blobs (
    revision_id TEXT NOT NULL, role TEXT NOT NULL, hash TEXT NOT NULL, PRIMARY KEY (revision_id, role)
);
INSERT INTO revision_blobs VALUES('01mapcpr3c7cnsh00y334pm6pc','diff','5af0d539035caffcb3ef62af8253c1db85e57d8c0e2ed6178be46c29ebb18b74');
INSERT INTO revision_blobs VALUES('01mapcpr5ahsq2p290jqpsqexj','diff','5af0d539035caffcb3ef62af8253c1db85e57d8c0e2ed6178be46c29ebb18b74');
CREATE TABLE revisions (
    id TEXT NOT NULL PRIMARY KEY, entry_id TEXT NOT NULL, space_id TEXT NOT NULL, stamp INTEGER NOT NULL,
    action TEXT NOT NULL, kind TEXT NOT NULL, project_id TEXT, at FLOAT NOT NULL, machine_id TEXT NOT NULL,
    body TEXT NOT NULL
);
INSERT INTO revisions VALUES('01mapcpqz3bvycw0zrk3c9e7fm','01mapcpqz3ephzk03e6d9serfg','personal',1798195339235,'put','snapshot','01mapcpqxhjrxkz417t608aanj',1.79819533923581933976e+09,'c2e422f94c3142b1c10d077d949152e6','{"trigger":"manual","branch_id":"01mapcpqz315zdjs23me6qtj00","branch":"main","checkout_id":"01mapcpqxhsjv4b3hza15cra7y","worktree":"/code/shop","machine":"laptop","attended":true,"commit":"2e0d95fc21686541ebccd53fa28d1611e41a6577","subject":"Start","own_commit":"2e0d95fc21686541ebccd53fa28d1611e41a6577","default_tips":{"refs/heads/main":"2e0d95fc21686541ebccd53fa28d1611e41a6577"},"state":null,"fingerprint":"47073947cec56edd894c7c9f97edf155","files":[],"totals":{"files":0,"added":0,"removed":0},"cuts":[],"snippet":[],"draft":"Commit: Start","note":{"hypothesis":"a retired idea","at":1798195339.2358193},"work":{"commits":0,"lines":0},"position":null}');
INSERT INTO revisions VALUES('01mapcpr148aamrnaqyfnja5t8','01mapcpqz3ephzk03e6d9serfg','personal',1798195339300,'put','snapshot','01mapcpqxhjrxkz417t608aanj',1.79819533923581933976e+09,'c2e422f94c3142b1c10d077d949152e6','{"trigger":"manual","branch_id":"01mapcpqz315zdjs23me6qtj00","branch":"main","checkout_id":"01mapcpqxhsjv4b3hza15cra7y","worktree":"/code/shop","machine":"laptop","attended":true,"commit":"2e0d95fc21686541ebccd53fa28d1611e41a6577","subject":"Start","own_commit":"2e0d95fc21686541ebccd53fa28d1611e41a6577","default_tips":{"refs/heads/main":"2e0d95fc21686541ebccd53fa28d1611e41a6577"},"state":null,"fingerprint":"47073947cec56edd894c7c9f97edf155","files":[],"totals":{"files":0,"added":0,"removed":0},"cuts":[],"snippet":[],"draft":"Commit: Start","note":{"hypothesis":"a retired idea","at":1798195339.2358193,"retired_at":1798195339.3008718,"retired_by":"done"},"work":{"commits":0,"lines":0},"position":null}');
INSERT INTO revisions VALUES('01mapcpr3c7cnsh00y334pm6pc','01mapcpr3c2rtf6b6q61j9b8kh','personal',1798195339372,'put','snapshot','01mapcpqxhjrxkz417t608aanj',1.79819533937220263483e+09,'c2e422f94c3142b1c10d077d949152e6','{"trigger":"focus","branch_id":"01mapcpr23fsmdyd846vr59sy9","branch":"fix","checkout_id":"01mapcpqxhsjv4b3hza15cra7y","worktree":"/code/shop","machine":"laptop","attended":true,"commit":"2e0d95fc21686541ebccd53fa28d1611e41a6577","subject":"Start","own_commit":null,"default_tips":{"refs/heads/main":"2e0d95fc21686541ebccd53fa28d1611e41a6577"},"state":null,"fingerprint":"ce3abe0bdcf6286b53ca2733b746e274","files":[{"path":"cart.py","status":"modified","added":1,"removed":1,"line":2}],"totals":{"files":1,"added":1,"removed":1},"cuts":[],"snippet":[{"number":1,"mark":" ","text":"def total(order):"},{"number":2,"mark":"+","text":"    return order.sum"}],"draft":"Editing total() in cart.py","note":null,"work":{"commits":0,"lines":0},"position":null}');
INSERT INTO revisions VALUES('01mapcpr5ahsq2p290jqpsqexj','01mapcpr5atpybjvcntes7fqm4','personal',1798195339434,'put','snapshot','01mapcpqxhjrxkz417t608aanj',1.79819533943412566186e+09,'c2e422f94c3142b1c10d077d949152e6','{"trigger":"manual","branch_id":"01mapcpr23fsmdyd846vr59sy9","branch":"fix","checkout_id":"01mapcpqxhsjv4b3hza15cra7y","worktree":"/code/shop","machine":"laptop","attended":true,"commit":"2e0d95fc21686541ebccd53fa28d1611e41a6577","subject":"Start","own_commit":null,"default_tips":{"refs/heads/main":"2e0d95fc21686541ebccd53fa28d1611e41a6577"},"state":null,"fingerprint":"ce3abe0bdcf6286b53ca2733b746e274","files":[{"path":"cart.py","status":"modified","added":1,"removed":1,"line":2}],"totals":{"files":1,"added":1,"removed":1},"cuts":[],"snippet":[{"number":1,"mark":" ","text":"def total(order):"},{"number":2,"mark":"+","text":"    return order.sum"}],"draft":"Editing total() in cart.py","note":{"hypothesis":"stale cache","next":"log the key","at":1798195339.4341257},"work":{"commits":0,"lines":0},"position":null}');
INSERT INTO revisions VALUES('01mapcpr7fazzh4t3en58s6qyb','01mapcpr7fpj1rte6ybv2qk7p2','personal',1798195339503,'put','snapshot','01mapcpqxhjrxkz417t608aanj',1.79819533950323581696e+09,'c2e422f94c3142b1c10d077d949152e6','{"trigger":"commit","branch_id":"01mapcpr23fsmdyd846vr59sy9","branch":"fix","checkout_id":"01mapcpqxhsjv4b3hza15cra7y","worktree":"/code/shop","machine":"laptop","attended":false,"commit":"8151e3d1846a8b70884950f776f644a44d405a14","subject":"Sum the order","own_commit":"8151e3d1846a8b70884950f776f644a44d405a14","default_tips":{"refs/heads/main":"2e0d95fc21686541ebccd53fa28d1611e41a6577"},"state":null,"fingerprint":"d0f05c573eec9df245b8fcf7b620ba9c","files":[],"totals":{"files":0,"added":0,"removed":0},"cuts":[],"snippet":[],"draft":"Commit: Sum the order","note":null,"work":{"commits":1,"lines":0},"position":null}');
INSERT INTO revisions VALUES('01mapk7hggs62d2arx09pda2aa','5bwjk8hyqa437a17a5da3qzmq0','personal',1798202181136,'put','memory','01mapcpqxhjrxkz417t608aanj',1735732800.0,'c2e422f94c3142b1c10d077d949152e6','{"text":"The queue is Kafka","type":"fact","tags":["infra"],"entities":["shop"],"importance":null,"about":"shop","attribute":"queue","source":null,"ref":null,"author":null,"branch":"fix","branch_id":"01mapcpr23fsmdyd846vr59sy9","natural_key":"fact-0f49wngy8v0rqx2jy1zhfk3s1m"}');
INSERT INTO revisions VALUES('01mapk7hgsjxnmhyp4krn6pz2j','5bwjk8hyqa437a17a5da3qzmq0','personal',1798202181145,'put','memory','01mapcpqxhjrxkz417t608aanj',1704110400.0,'c2e422f94c3142b1c10d077d949152e6','{"text":"The queue is Redis","type":"fact","tags":["infra"],"entities":["shop"],"importance":null,"about":"shop","attribute":"queue","source":null,"ref":null,"author":null,"branch":"fix","branch_id":"01mapcpr23fsmdyd846vr59sy9","natural_key":"fact-0f49wngy8v0rqx2jy1zhfk3s1m"}');
INSERT INTO revisions VALUES('01mapk7hgzz7jv7zs98ggp1p4d','01mapk7hgxbaqadfcn8n359evm','personal',1798202181151,'forget','memory',NULL,1.79820218115191984183e+09,'c2e422f94c3142b1c10d077d949152e6','{}');
INSERT INTO revisions VALUES('01mapt29agb3n13rzvq2f3zd5k','3ndh5skmapyarrbhmrffaz8qex','personal',1798209348944,'put','finding','01mapcpqxhjrxkz417t608aanj',1.79820934894469070431e+09,'c2e422f94c3142b1c10d077d949152e6','{"source":"web","key":"https://example.com/totals","title":"Rounding totals","text":"Round once, at the end.","why":"It matches your hypothesis.","url":"https://example.com/totals","urgency":0.5,"dated":1790000000.0,"branch_id":"01mapcpr23fsmdyd846vr59sy9","branch":"fix"}');
CREATE TABLE spaces (id TEXT NOT NULL PRIMARY KEY, kind TEXT NOT NULL, name TEXT NOT NULL);
INSERT INTO spaces VALUES('personal','personal','Personal');
CREATE TABLE visits (
    checkout_id TEXT NOT NULL, branch_id TEXT NOT NULL, seen_at FLOAT, present BOOLEAN NOT NULL,
    returned_at FLOAT, absent_since FLOAT, checkout_absent_since FLOAT, baseline TEXT,
    PRIMARY KEY (checkout_id, branch_id)
);
INSERT INTO visits VALUES('01mapcpqxhsjv4b3hza15cra7y','01mapcpqz315zdjs23me6qtj00',1.79819533923581933976e+09,0,NULL,NULL,NULL,'47073947cec56edd894c7c9f97edf155');
INSERT INTO visits VALUES('01mapcpqxhsjv4b3hza15cra7y','01mapcpr23fsmdyd846vr59sy9',1.79819533943412566186e+09,0,NULL,NULL,NULL,'ce3abe0bdcf6286b53ca2733b746e274');
CREATE TABLE search_queue (entry_id TEXT NOT NULL PRIMARY KEY);
CREATE TABLE search_documents (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, entry_id TEXT NOT NULL, digest TEXT NOT NULL,
    kind TEXT NOT NULL, project_id TEXT, branch_id TEXT, author TEXT, first_at FLOAT NOT NULL,
    at FLOAT NOT NULL, length FLOAT NOT NULL, weight FLOAT NOT NULL, likeness INTEGER
);
INSERT INTO search_documents VALUES(1,'01mapcpqz3ephzk03e6d9serfg','1e1065b4fe169a59d0952b78','snapshot','01mapcpqxhjrxkz417t608aanj','01mapcpqz315zdjs23me6qtj00',NULL,1.79819533923581933976e+09,1.79819533923581933976e+09,6.2,1.0,NULL);
INSERT INTO search_documents VALUES(2,'01mapcpr3c2rtf6b6q61j9b8kh','a56b29226cef0a4398ea1e4d','snapshot','01mapcpqxhjrxkz417t608aanj','01mapcpr23fsmdyd846vr59sy9',NULL,1.79819533937220263483e+09,1.79819533937220263483e+09,9.60000000000000142108e+00,0.85,3879179549);
INSERT INTO search_documents VALUES(3,'01mapcpr5atpybjvcntes7fqm4','7f0da3179fe20d0124e07296','snapshot','01mapcpqxhjrxkz417t608aanj','01mapcpr23fsmdyd846vr59sy9',NULL,1.79819533943412566186e+09,1.79819533943412566186e+09,14.6,1.0,NULL);
INSERT INTO search_documents VALUES(4,'01mapcpr7fpj1rte6ybv2qk7p2','6ad6e0ff907ff87b0686e59c','snapshot','01mapcpqxhjrxkz417t608aanj','01mapcpr23fsmdyd846vr59sy9',NULL,1.79819533950323581696e+09,1.79819533950323581696e+09,5.4,1.0,NULL);
INSERT INTO search_documents VALUES(5,'5bwjk8hyqa437a17a5da3qzmq0','34faaff540ac02824305157f','memory','01mapcpqxhjrxkz417t608aanj','01mapcpr23fsmdyd846vr59sy9',NULL,1704110400.0,1735732800.0,1.12000000000000010658e+01,1.0,NULL);
INSERT INTO search_documents VALUES(6,'3ndh5skmapyarrbhmrffaz8qex','2178cdfa1c3d4ed94b127253','finding','01mapcpqxhjrxkz417t608aanj','01mapcpr23fsmdyd846vr59sy9',NULL,1.79820934894469070431e+09,1.79820934894469070431e+09,10.2,0.85,NULL);
CREATE TABLE search_passages (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, document_id INTEGER NOT NULL, text TEXT NOT NULL
);
INSERT INTO search_passages VALUES(1,1,'a retired idea');
INSERT INTO search_passages VALUES(2,2,'Editing total() in cart.py
total()
cart.py
    return order.sum');
INSERT INTO search_passages VALUES(3,3,'Editing total() in cart.py
total()
cart.py
    return order.sum');
INSERT INTO search_passages VALUES(4,3,'stale cache
log the key');
INSERT INTO search_passages VALUES(5,4,'Sum the order');
INSERT INTO search_passages VALUES(6,5,'The queue is Kafka');
INSERT INTO search_passages VALUES(7,5,'The queue is Redis');
INSERT INTO search_passages VALUES(8,6,'Rounding totals
Round once, at the end.');
CREATE TABLE vector_queue (passage_id INTEGER NOT NULL PRIMARY KEY);
INSERT INTO vector_queue VALUES(8);
CREATE TABLE vectors (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, passage_id INTEGER NOT NULL, document_id INTEGER NOT NULL,
    scale FLOAT NOT NULL, vector BLOB NOT NULL
);
INSERT INTO vectors VALUES(1,7,5,1.24581463224305872411e-03,X'CFCC9EF1F8CB65B72C10F90C10E8E9CF55C3D5BFE613DEF6DFB2EE07D4A223F515E5FD3F29C6E40B27E00E3A1D03BB0D43FDF2EAFC27261020D511CAF6ECF326C507D7081DF901FF07010F193003CCD520CB1620120809CEFED2F86B2F0AE10BE6F1F05712152A0DDAD7D32CFDD4F0FD44EDFB40EAFAD3F7460DCAAC3CC51A00F2FD05EE3926F918E1BBCB02E906F2F85040F4D700E7E0F40E2AFDD3711F0C2FEF29E23AC60915C9D1218D26C8EEFDA71D10F3095C32F8E4383CD7260840E221451D04BC2C1DF7227F04FCCFDE000507C9D9C70525C61D28F90FBAEB110B1200E3C6BB451BCFFF3C1917E02D063D3CFE35DAE30BEAE6F22AFF2439F0B5BFE3D7B70F120FF46BD8052AFAF5E3050DD531C002D51A18440627E12CF64020E8D7092DF20FE318093232BF22DAE8F0E8EC1008FD1B41292D62DB1FC50DE4E8FDC100EF0C2C0C51210708CD1838F417B05C07E111E8FF2C30D3F9CFFF5BCB19D528EF19FB00DBDF2615DB0D0BFE0EF829C4D232CBDCCE141F02D73509FF431FEB0451');
INSERT INTO vectors VALUES(2,6,5,1.38894673876875022859e-03,X'DCEF9B06EEEC28BF2E290AE4E1DED5D07FC305D9BFF8F309E9F6F81402C1F9F9DDFE2B24DDEE20F348C8F921FC00AD142000E4D2FC2B49EF0EFF1C25FC01E421F6E5DE1824050E1F042B080C0D0AF7F619BDF6EFC4DBE2DD14F42D7120C6E426E00B013B1C2C0802F0BDF4FFFBF3E3F834EF192B1DF8E81014E3D7C5FDF74C001DCC0FDE5BF7FDD6D3F0C5EACBDDEB0F001DFA0423FCFB240428FEC94B2EE45ABEF0D4FBECF9F3C6CCFBBC12C0FA12D219FF0DDE31400005571209310C2306143CD4DDDF1F1129F42A22FEE8C91AC929F6F41BDF12F01FFDF0F38F2E3E27F400F6E5EF4A0B09D8FB343EBB161D2758D02D06E804E5F0DB4703FC0D05B7FEE9E2DE12DFE73340DC09330BE817DFF6F611DDFAC8FFF65DFB56E3203A2926D8EEE0500F28EF07082424AA321F02EF2EF8F2EE08EE10140D7CD9F4F402E3F3F9BC00F4F915172BE81313E01813E8291550FDF209DB0E3B050DE4DE131E1E0F0EE7DF09E9E11DF8E1F9E6E6EFDE0CE027D914F3F4E2D4280E22D339F8090A20E4F016');
INSERT INTO vectors VALUES(3,5,4,1.40795991646023243258e-03,X'E73E1215CF2A16E83F16FF080EE99AFEFC22F0C710F9F3063708D9101AC6EF064C0EDDC7FDE71B34F7E031F508FEF7233202DD1C8A320EDFF8E5E709EEF2080746D80E02DB30380E3A00E31B10C4E9EBCAF3E92AF11602140B01E60F09FAF20E33F4EB7F1126E8AD140DFEDBF3FD02FC1A12DC0A12022EA0530D0CFFE3EA2100D7C2460AFF05FCF8F023E3E626D606EA292AF4F9FFE50D1D0810F1140C1336EFB4F102FA16F65C0603F4D4DCE9152812352EABD5F529F0FE140AFDDFE601055024EE0BE435F8CC1D432E27F411EEDEEEDD0B450B2163D02E2300E8C55222EC00D016ECD735EDE4E7F64012E643F557140A0A24FDECDD2C110C1852ECD21451CF0605E7E71BE7E216F5EF490AFFEB23DCD61BE50B9FCEFB1E0A3B0AE0DC15E3E5E322ECDBEA0AFC2C090DE1F91715F9EFDB1A0803E9083B2DFA1EFA2333B11A00FECA120E3AFD0A17F40F13220208020FE9C1D4A6F5EA34E6EC150AEC0A3E1F4DB806BB05F3091DE8CDFD120C0DCAB6C9D5AFEDDC27F303ECFCFD023916CB28DB');
INSERT INTO vectors VALUES(4,4,3,1.08369328374937766608e-03,X'0902F6FF29B432CF2A2E0E3CE8E9E401BD03D9F90D3AF018060122D2EB08E328BD10232C01EC3604EC2CF5232D1CEEF3C4EC0D27E9D6E4F108121A064209EBCDE33349AA6F2FD1EEF293F81CE9AF17B4C9CB0714201B18DA56F202162927FEF95A4BFF68F25FC1D8542D1C0FCC1DE6150F2F2C1CF401C31F27C3C6F5CC164E000620EE1EFD313C2FCF210AF9DFC8F81DE63305DA024110A844581B16C0FE2F10F9E7EAEB6B29D7D30CF515A2C6BBBB7552000D10E3DCCD025ECE0C2947F43610072D1C1C01C32DAB0EC0D1F3B319D10E6BAFAB2CC2FB00F3EF69B01841F6D800FAFEFC532C1BCFF0C8ED1AF643244A65F2DBE21935C39643E4360D29D7AB4EF0C6F23FE41013D02607253014FBF9170011337FB7F9D0D96FA32409D514AEE60701CBFBACDE106A0CC2FB21DED9C3EB040EF8D2DD1B07BB2316FA0ED198DF2B00DA15E73A29F01139E3E42BDF04E9F2C1D5C9F6C4ED1D2BCCBA005D7333FB0E1952AFDA06F1ED142FC803ED1A8E10E03BFC17D7D1C316D3D138064DF5439B82F3');
INSERT INTO vectors VALUES(5,3,3,1.41818657165437237571e-03,X'0F352A33C7F7F726121B0E3DCDE0D2FCFB212BBD281052191BCECE21F6FFBE3C23DBD6E020E11EFA07080011040B0FF7201B3E4CCAF7F4F631EF1AAE0D03121A02FC0715EA144CF02F03EAFC15FEDE4204C1FDE50DDFFFF01FE0D3F4EC23E5FA0FF4F21A1DD4F7C4221828D7E9D1F3E22309D802123619E26B2C1927EBD64300DAD631E934432F0C000617F915F8EE27F43E01F506F60506F419ED23CF00F6D71B08F5F610E4FBB7D6FDC9B39EF9EA3E0133C3EE0044BFD81D21F6B80A3A17F8F6311B3314F9DA27C63229E52704E4E5F8062A1E1932E24E17F4E5C20E19F700DE460CFBF8EA1A1725FFE2C615E744FDCBFB21C9DA123900C525E703D50A33F5D72EECE33C0001261C0D2C0726E01EE803D3012FB60AF7260CEF0C81B4D8F2E3EEF8F4C530D6292F261EE9413CF01B18E3B8340FDAECD82AFD00CF12FDFC26000DDC0F14F0E40639D6DBFD17FFE0AF28090AE6DAEECE0EF0F1F50B09F7F72B00E54BE5EAF6130D33B9F3F81915DBC9D5F5BE1DF3EDCEFA1507EFEB03EDE217C5');
INSERT INTO vectors VALUES(6,2,2,1.41818657165437237571e-03,X'0F352A33C7F7F726121B0E3DCDE0D2FCFB212BBD281052191BCECE21F6FFBE3C23DBD6E020E11EFA07080011040B0FF7201B3E4CCAF7F4F631EF1AAE0D03121A02FC0715EA144CF02F03EAFC15FEDE4204C1FDE50DDFFFF01FE0D3F4EC23E5FA0FF4F21A1DD4F7C4221828D7E9D1F3E22309D802123619E26B2C1927EBD64300DAD631E934432F0C000617F915F8EE27F43E01F506F60506F419ED23CF00F6D71B08F5F610E4FBB7D6FDC9B39EF9EA3E0133C3EE0044BFD81D21F6B80A3A17F8F6311B3314F9DA27C63229E52704E4E5F8062A1E1932E24E17F4E5C20E19F700DE460CFBF8EA1A1725FFE2C615E744FDCBFB21C9DA123900C525E703D50A33F5D72EECE33C0001261C0D2C0726E01EE803D3012FB60AF7260CEF0C81B4D8F2E3EEF8F4C530D6292F261EE9413CF01B18E3B8340FDAECD82AFD00CF12FDFC26000DDC0F14F0E40639D6DBFD17FFE0AF28090AE6DAEECE0EF0F1F50B09F7F72B00E54BE5EAF6130D33B9F3F81915DBC9D5F5BE1DF3EDCEFA1507EFEB03EDE217C5');
INSERT INTO vectors VALUES(7,1,1,1.71650242148421879571e-03,X'DF2AF9EC010117E5F309F4470517F1F8E91DCF10BD230D19D516EEFCF8F42430F5F9EF01F5220BE8E5C8F600F2F7E9ED200E05BB17DB0DEF0FDEF7DF2F09F0EDFAF4092D19DE0B0BD01310F9FD0E1CF1FEDCFC29101CF1FA0BE0D41133ECFE0CF007CB7FE01307C109EC000D25FDDBF9EE360E12E9031BDC1925EE12101B0800052D0E2F390DF601FDD03A1DF7F443D0F90223C803240B1D080A06F7FF12F31906D9F0E8E2D20B01E311E7F415DC391805F938EECEDFE5DFDCF618DD2610D341ED2D04EDF8F024E9F9D6D4E7FBFD0AFB34DFC9175A12160AE706D4FE09FC1600E8EBF21048EDC8E5E61FECEF122F15DCF4DBDE0EEF19E116FB21E4FDE1F6D3CBFBE6E5110EEBE3131DE8122604FDB7312305000BF8DBEB0AFB0706FE1BF91E2D0DE41729C0154614DA0BF1FB1705F519B8E5F1FD43D4C4020401F1E913230800FF2BFCE8FF00F7CC13F1131C193F04E40AF0DC20E8051521D4093C2C140EE41E0E0805EFF51AEBD3ED05E71E0D11FFF3C72DE818101E0D130606C7D036D7F734');
CREATE VIRTUAL TABLE search_words USING fts5(
    thought, names, detail, columnsize = 0, tokenize = "ascii tokenchars '_+#:'"
);
INSERT INTO search_words (rowid, thought, names, detail) VALUES(1,'a retir idea','main commit start','2e0d95fc21686541ebccd53fa28d1611e41a6577 start');
INSERT INTO search_words (rowid, thought, names, detail) VALUES(2,'','fix edit total in cart py cart py total','2e0d95fc21686541ebccd53fa28d1611e41a6577 start return 0 order sum');
INSERT INTO search_words (rowid, thought, names, detail) VALUES(3,'stale cach log the key','fix edit total in cart py cart py total','2e0d95fc21686541ebccd53fa28d1611e41a6577 start return 0 order sum');
INSERT INTO search_words (rowid, thought, names, detail) VALUES(4,'sum the order','fix','8151e3d1846a8b70884950f776f644a44d405a14 sum the order');
INSERT INTO search_words (rowid, thought, names, detail) VALUES(5,'the queue is kafka the queue is redi','queue infra shop','fix fact tag:696e667261');
INSERT INTO search_words (rowid, thought, names, detail) VALUES(6,'round total round onc at the end','','it match your hypothesi https exampl com total');
CREATE VIRTUAL TABLE search_occurrences USING fts5vocab(search_words, instance);
CREATE TABLE explorations (branch_id TEXT NOT NULL PRIMARY KEY, body TEXT NOT NULL);
INSERT INTO explorations VALUES('01mapcpr23fsmdyd846vr59sy9','{"at": 1798209348.9446907, "start": {"at": 1798209288.9446907, "tips": {"refs/heads/main": "2e0d95fc21686541ebccd53fa28d1611e41a6577"}, "commit": null}, "covered": {"at": 1798209348.9446907, "tips": {"refs/heads/main": "2e0d95fc21686541ebccd53fa28d1611e41a6577"}, "commit": null}, "unreached": ["forge"], "finding_ids": ["3ndh5skmapyarrbhmrffaz8qex"]}');
CREATE TABLE fetched_tips (
    repository_id TEXT NOT NULL, reference BLOB NOT NULL, tip TEXT NOT NULL, replaces TEXT, at FLOAT NOT NULL,
    PRIMARY KEY (repository_id, reference)
);
INSERT INTO fetched_tips VALUES('01mapcpqxhcwwdv7aqrzke95gk',X'726566732F72656D6F7465732F6F726967696E2F6D61696E','8151e3d1846a8b70884950f776f644a44d405a14','2e0d95fc21686541ebccd53fa28d1611e41a6577',1.79820934894469070431e+09);
CREATE TABLE project_marks (
    project_id TEXT NOT NULL, kind TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (project_id, kind, value)
);
INSERT INTO project_marks VALUES('01mapcpqxhjrxkz417t608aanj','pin','https://example.com/guide');
INSERT INTO project_marks VALUES('01mapcpqxhjrxkz417t608aanj','offline','');
CREATE TABLE web_cache (key TEXT NOT NULL PRIMARY KEY, at FLOAT NOT NULL, compressed BLOB NOT NULL);
INSERT INTO web_cache VALUES('7f8fcd8002ed2fca47490b48f21b277c0040baf99134bc841cd54ce6dfa31bef',1.79820934896520233155e+09,X'789C3334B7B43032B03436B1D0B3343131B334300700236103B9');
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
CREATE INDEX entries_by_key ON entries (natural_key) WHERE natural_key IS NOT NULL;
CREATE UNIQUE INDEX search_documents_by_entry ON search_documents (entry_id);
CREATE INDEX search_passages_by_document ON search_passages (document_id);
CREATE INDEX vectors_by_document ON vectors (document_id);
INSERT INTO "entries" VALUES('01mapt43xgfz0dn3zwfagxd7e0','01mapt43xg20xmby4j3zvq9682','personal','session','01mapcpqxhjrxkz417t608aanj',1.79820940894469070438e+09,1.79820940894469070438e+09,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1,NULL);
INSERT INTO "entries" VALUES('3xgcfpgps7kshs8z80g6t9jz0t','01mapt43xgcd170ayvdvhvv7wb','personal','memory','01mapcpqxhjrxkz417t608aanj',1.79820940894469070438e+09,1.79820940894469070438e+09,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "revisions" VALUES('01mapt43xgvde6xycnt6texpk6','01mapt43xgfz0dn3zwfagxd7e0','personal',1798209408944,'put','session','01mapcpqxhjrxkz417t608aanj',1.79820940894469070438e+09,'c2e422f94c3142b1c10d077d949152e6','{"updated_at":1798209408.9446907,"ended_at":null,"auto_closed":false,"summary":null,"scope":[{"text":"cart","at":1798209408.9446907,"resolved_at":null}],"files_edited":[],"decisions_made":[],"open_items":[],"issues_referenced":[],"tools_used":[],"plan_steps":[],"links":[],"agent":"an-agent","branch":null,"branch_id":null,"worktree":null}');
INSERT INTO "revisions" VALUES('01mapt43xg20xmby4j3zvq9682','01mapt43xgfz0dn3zwfagxd7e0','personal',1798209408945,'put','session','01mapcpqxhjrxkz417t608aanj',1.79820940894469070438e+09,'c2e422f94c3142b1c10d077d949152e6','{"updated_at":1798209408.9446907,"ended_at":1798209408.9446907,"auto_closed":false,"summary":"Summed the order","scope":[{"text":"cart","at":1798209408.9446907,"resolved_at":null}],"files_edited":[{"text":"cart.py","at":1798209408.9446907,"resolved_at":null}],"decisions_made":[{"text":"Sum in cents","at":1798209408.9446907,"resolved_at":null}],"open_items":[{"text":"Ask about tax","at":1798209408.9446907,"resolved_at":null},{"text":"Add a test","at":1798209408.9446907,"resolved_at":1798209408.9446907}],"issues_referenced":[],"tools_used":[],"plan_steps":[{"key":"1","description":"Round the total","status":"blocked","at":1798209408.9446907,"notes":"Needs the rate"}],"links":[{"kind":"github_pr","role":"decision","url":"https://example.com/a/b/pull/7","text":"Agreed","at":1798209408.9446907,"extras":{"number":7}}],"agent":"an-agent","branch":null,"branch_id":null,"worktree":null}');
INSERT INTO "revisions" VALUES('01mapt43xgcd170ayvdvhvv7wb','3xgcfpgps7kshs8z80g6t9jz0t','personal',1798209408944,'put','memory','01mapcpqxhjrxkz417t608aanj',1.79820940894469070438e+09,'c2e422f94c3142b1c10d077d949152e6','{"text":"Floats drift in long orders","type":"learning","tags":["session","session:01mapt43xgfz0dn3zwfagxd7e0"],"entities":[],"importance":null,"about":null,"attribute":null,"source":"session","ref":null,"author":"an-agent","branch":null,"branch_id":null,"summary":"Floats drift in long orders","session_id":"01mapt43xgfz0dn3zwfagxd7e0"}');
INSERT INTO "search_queue" VALUES('01mapt43xgfz0dn3zwfagxd7e0');
INSERT INTO "search_queue" VALUES('3xgcfpgps7kshs8z80g6t9jz0t');
CREATE INDEX sessions_by_start ON entries (project_id, at) WHERE kind = 'session';
CREATE INDEX sessions_by_update ON entries (project_id, position) WHERE kind = 'session';
CREATE INDEX sessions_left_open ON entries (project_id, position) WHERE kind = 'session' AND retired = 0;
CREATE INDEX memories_by_time ON entries (project_id, at) WHERE kind = 'memory';
CREATE TABLE sync_outbox (id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, revision_id TEXT NOT NULL);
CREATE TABLE sync_places ("key" TEXT NOT NULL PRIMARY KEY, sent TEXT, heard TEXT, changes INTEGER NOT NULL);
CREATE TABLE thinned (entry_id TEXT NOT NULL PRIMARY KEY);
CREATE TRIGGER revisions_to_send AFTER INSERT ON revisions WHEN EXISTS (SELECT 1 FROM meta WHERE key = 'sync_bookmark') BEGIN INSERT INTO sync_outbox (revision_id) VALUES (NEW.id); END;
CREATE TABLE pieces (id INTEGER NOT NULL PRIMARY KEY, hash BLOB NOT NULL, heading INTEGER NOT NULL, base_id INTEGER, uses INTEGER NOT NULL, data BLOB NOT NULL);
INSERT INTO pieces VALUES(1,X'5AF0D539035CAFFCB3EF62AF8253C1DB',2400612955,NULL,1,X'789C4D8BCB0AC2301444F7F72B66A9C41B530D45BBCAAFE429016D25DE42FD7B1F207616C31C98936A2960BE5481DF47DF44DF9F08BF45754C79C1B91C7D0C516B6B43CAFD099D31BDB5C4CC7F8B94522BD33970B73B407DCA3942CA053289BF6EA69672DB0EC478A76599DB08436A45DF877ECC377A01CE6F2E6C');
INSERT INTO pieces VALUES(2,X'4ACBA73AB734E39738390EF4E102E6B5',3845430956,NULL,1,X'789C45914D6EC5200C84F73985F7793418038145A5DCA44A95A48A94BE5655FA77FB62179CDD8C8CEDCFC3B26F1B18F3B29F300FE7FCF3F0FE0BCF5574F7F51BB6FD58E1F56D5901AD8DDE77C6181896F56BB87F1E47D7F7FDF57E9AC0D89B851E6FDEC23475FDC77CAE4F161EC1568D4563D5AE685F35159DABF6FC2656138A71A19A580CB5CAC8EDAD271513DBB05C4C6A5B90D717F66685C0699521D0B74E24D9DDA6A2A0E4B611054669300A9B5619C825ED6524723A390BBBDECE545EA91C5379AF558926B55EC754C1B5C98EA9C2D8F63AA68A4AE5982A5E55A61AAF5EA61AAFC91295EE25A6CA4A454C959599242BAB27918465F56292B45003A120512B1945F11A27311A92A64DE9FF2F743EC361287FF5077770AD27');
INSERT INTO pieces VALUES(3,X'6B13EEEE12F33389FA300C929E191674',3845430956,2,1,X'789C63606060F005624120767050D035D03150D036D43131547070E08A030A7A303130080069EDA2C492D4781303055B05433303032E00BF88080F');
CREATE UNIQUE INDEX pieces_by_hash ON pieces (hash);
CREATE INDEX pieces_by_base ON pieces (base_id, heading);
CREATE TABLE split_blobs (hash TEXT NOT NULL PRIMARY KEY, piece_ids BLOB NOT NULL);
INSERT INTO split_blobs VALUES('5af0d539035caffcb3ef62af8253c1db85e57d8c0e2ed6178be46c29ebb18b74',X'789C8B368C050001D300EA');
CREATE TABLE versions (number INTEGER NOT NULL PRIMARY KEY, id TEXT NOT NULL, checkout_id TEXT NOT NULL, branch_id TEXT NOT NULL, path BLOB NOT NULL, at FLOAT NOT NULL, "commit" TEXT, file TEXT NOT NULL, piece_id INTEGER NOT NULL);
INSERT INTO versions VALUES(1,'01m32522200m14w0w651yqxtnk','01mapcpqxhsjv4b3hza15cra7y','01mapcpr23fsmdyd846vr59sy9',X'7461782E7079',1790000040.0,NULL,'{"status":"untracked","added":40,"removed":0}',2);
INSERT INTO versions VALUES(2,'01m32523182081cspv5pppr7bw','01mapcpqxhsjv4b3hza15cra7y','01mapcpr23fsmdyd846vr59sy9',X'7461782E7079',1790000041.0,NULL,'{"status":"untracked","added":41,"removed":0}',3);
CREATE INDEX versions_by_file ON versions (path, checkout_id);
COMMIT;
