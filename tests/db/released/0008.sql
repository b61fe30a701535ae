-- Sample data, written by scripts/store_schema.py.
BEGIN TRANSACTION;
CREATE TABLE adjustments (
	id INTEGER NOT NULL,
	assignment_id INTEGER NOT NULL,
	enrolment_id INTEGER NOT NULL,
	due_at DATETIME,
	extra_attempts INTEGER NOT NULL,
	excused BOOLEAN NOT NULL,
	override DOUBLE,
	revision INTEGER NOT NULL,
	CONSTRAINT pk_adjustments PRIMARY KEY (id),
	CONSTRAINT fk_adjustments_assignment_id FOREIGN KEY(assignment_id) REFERENCES assignments (id) ON DELETE CASCADE,
	CONSTRAINT fk_adjustments_enrolment_id FOREIGN KEY(enrolment_id) REFERENCES enrolments (id) ON DELETE CASCADE,
	CONSTRAINT uq_adjustments_assignment_id_enrolment_id UNIQUE (assignment_id, enrolment_id)
);
INSERT INTO "adjustments" VALUES(1,1,1,'2027-01-04 14:10:59.985042',1,1,0.25,1);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0008');
CREATE TABLE api_tokens (
	id INTEGER NOT NULL,
	user_id INTEGER NOT NULL,
	token_hash VARCHAR NOT NULL,
	name VARCHAR NOT NULL,
	scopes JSON NOT NULL,
	created_at DATETIME NOT NULL,
	CONSTRAINT pk_api_tokens PRIMARY KEY (id),
	CONSTRAINT fk_api_tokens_user_id FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE,
	CONSTRAINT uq_api_tokens_token_hash UNIQUE (token_hash)
);
INSERT INTO "api_tokens" VALUES(1,1,'Sample ''é''','Sample ''é''','[]','2027-01-04 14:10:59.985042');
CREATE TABLE assignments (
	id INTEGER NOT NULL,
	class_id INTEGER NOT NULL,
	title VARCHAR NOT NULL,
	instructions TEXT NOT NULL,
	published BOOLEAN NOT NULL,
	opens_at DATETIME NOT NULL,
	due_at DATETIME NOT NULL,
	closes_at DATETIME NOT NULL,
	late_percent DOUBLE NOT NULL,
	attempt_limit INTEGER,
	check_limit INTEGER,
	counts VARCHAR NOT NULL,
	feedback_release VARCHAR NOT NULL,
	hints_release VARCHAR NOT NULL,
	solutions_release VARCHAR NOT NULL,
	revision INTEGER NOT NULL,
	CONSTRAINT pk_assignments PRIMARY KEY (id),
	CONSTRAINT fk_assignments_class_id FOREIGN KEY(class_id) REFERENCES classes (id) ON DELETE CASCADE
);
INSERT INTO "assignments" VALUES(1,1,'Homework 1','',1,'2026-12-29 14:11:01.223995','2027-01-05 14:11:01.223995','2027-01-05 14:11:01.223995',0.0,NULL,1,'best','last_close','last_close','last_close',0);
CREATE TABLE attempts (
	id INTEGER NOT NULL,
	item_id INTEGER NOT NULL,
	enrolment_id INTEGER NOT NULL,
	submission_id VARCHAR,
	chosen JSON,
	task_version VARCHAR NOT NULL,
	marked_version VARCHAR,
	accepted_at DATETIME NOT NULL,
	state VARCHAR NOT NULL,
	free BOOLEAN NOT NULL,
	marks DOUBLE NOT NULL,
	label_marks DOUBLE,
	CONSTRAINT pk_attempts PRIMARY KEY (id),
	CONSTRAINT fk_attempts_enrolment_id FOREIGN KEY(enrolment_id) REFERENCES enrolments (id) ON DELETE CASCADE,
	CONSTRAINT fk_attempts_item_id FOREIGN KEY(item_id) REFERENCES items (id) ON DELETE CASCADE,
	CONSTRAINT fk_attempts_submission_id FOREIGN KEY(submission_id) REFERENCES submissions (id) ON DELETE CASCADE
);
INSERT INTO "attempts" VALUES(1,1,1000,'1',NULL,'','a94d0defc99b77ea','2026-12-29 14:11:01.223995','graded',0,0.0,NULL);
INSERT INTO "attempts" VALUES(2,1,1000,'2',NULL,'','a94d0defc99b77ea','2026-12-29 14:11:01.223995','graded',0,0.0,NULL);
INSERT INTO "attempts" VALUES(3,1,1000,'3',NULL,'','a94d0defc99b77ea','2026-12-29 14:11:01.223995','graded',0,0.0,NULL);
INSERT INTO "attempts" VALUES(4,1,1000,'4',NULL,'','a94d0defc99b77ea','2026-12-29 14:11:01.223995','graded',0,0.5,NULL);
INSERT INTO "attempts" VALUES(5,1,1000,'5',NULL,'','a94d0defc99b77ea','2026-12-29 14:11:01.223995','graded',0,0.25,NULL);
INSERT INTO "attempts" VALUES(6,1,1001,'6',NULL,'','a94d0defc99b77ea','2026-12-29 14:11:01.223995','graded',0,0.5,NULL);
INSERT INTO "attempts" VALUES(7,1,1001,'7',NULL,'','a94d0defc99b77ea','2026-12-29 14:11:01.223995','graded',0,0.5,NULL);
INSERT INTO "attempts" VALUES(8,1,1001,'8',NULL,'','a94d0defc99b77ea','2026-12-29 14:11:01.223995','graded',0,1.0,NULL);
INSERT INTO "attempts" VALUES(9,1,1001,'9',NULL,'','a94d0defc99b77ea','2026-12-29 14:11:01.223995','graded',0,0.25,NULL);
INSERT INTO "attempts" VALUES(10,1,1001,'10',NULL,'','a94d0defc99b77ea','2026-12-29 14:11:01.223995','graded',0,1.0,NULL);
CREATE TABLE bookmarks (
	user_id INTEGER NOT NULL,
	lesson_id VARCHAR NOT NULL,
	anchor VARCHAR NOT NULL,
	saved_at DATETIME NOT NULL,
	CONSTRAINT pk_bookmarks PRIMARY KEY (user_id),
	CONSTRAINT fk_bookmarks_user_id FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE
);
INSERT INTO "bookmarks" VALUES(1,'Sample ''é''','Sample ''é''','2027-01-04 14:10:59.985042');
CREATE TABLE changes (
	id INTEGER NOT NULL,
	class_id INTEGER NOT NULL,
	assignment_id INTEGER,
	enrolment_id INTEGER,
	text TEXT NOT NULL,
	author_id INTEGER,
	made_at DATETIME NOT NULL,
	CONSTRAINT pk_changes PRIMARY KEY (id),
	CONSTRAINT fk_changes_assignment_id FOREIGN KEY(assignment_id) REFERENCES assignments (id) ON DELETE CASCADE,
	CONSTRAINT fk_changes_author_id FOREIGN KEY(author_id) REFERENCES users (id) ON DELETE SET NULL,
	CONSTRAINT fk_changes_class_id FOREIGN KEY(class_id) REFERENCES classes (id) ON DELETE CASCADE,
	CONSTRAINT fk_changes_enrolment_id FOREIGN KEY(enrolment_id) REFERENCES enrolments (id) ON DELETE CASCADE
);
INSERT INTO "changes" VALUES(1,1,NULL,1000,'Enrolled them.',NULL,'2027-01-04 14:11:01.223942');
INSERT INTO "changes" VALUES(2,1,NULL,1001,'Enrolled them.',NULL,'2027-01-04 14:11:01.223944');
INSERT INTO "changes" VALUES(3,1,1,NULL,'Created the assignment.',1,'2027-01-04 14:11:01.226970');
CREATE TABLE check_answers (
	user_id INTEGER NOT NULL,
	lesson_id VARCHAR NOT NULL,
	check_id VARCHAR NOT NULL,
	answered_at DATETIME NOT NULL,
	chosen JSON NOT NULL,
	correct BOOLEAN NOT NULL,
	CONSTRAINT pk_check_answers PRIMARY KEY (user_id, lesson_id, check_id),
	CONSTRAINT fk_check_answers_user_id FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE
);
INSERT INTO "check_answers" VALUES(1,'Sample ''é''','Sample ''é''','2027-01-04 14:10:59.985042','[]',1);
CREATE TABLE classes (
	id INTEGER NOT NULL,
	title VARCHAR NOT NULL,
	term VARCHAR NOT NULL,
	time_zone VARCHAR NOT NULL,
	join_code VARCHAR,
	assistants_extend BOOLEAN NOT NULL,
	assistants_override BOOLEAN NOT NULL,
	assistants_see_solutions BOOLEAN NOT NULL,
	sample BOOLEAN NOT NULL,
	created_at DATETIME NOT NULL,
	revision INTEGER NOT NULL,
	CONSTRAINT pk_classes PRIMARY KEY (id),
	CONSTRAINT uq_classes_join_code UNIQUE (join_code)
);
INSERT INTO "classes" VALUES(1,'Sample class','','UTC','3A9QP5ST',0,0,0,0,'2027-01-04 14:11:01.221209',0);
CREATE TABLE comments (
	id INTEGER NOT NULL,
	assignment_id INTEGER NOT NULL,
	enrolment_id INTEGER NOT NULL,
	text TEXT NOT NULL,
	author_id INTEGER,
	made_at DATETIME NOT NULL,
	CONSTRAINT pk_comments PRIMARY KEY (id),
	CONSTRAINT fk_comments_assignment_id FOREIGN KEY(assignment_id) REFERENCES assignments (id) ON DELETE CASCADE,
	CONSTRAINT fk_comments_author_id FOREIGN KEY(author_id) REFERENCES users (id) ON DELETE SET NULL,
	CONSTRAINT fk_comments_enrolment_id FOREIGN KEY(enrolment_id) REFERENCES enrolments (id) ON DELETE CASCADE
);
INSERT INTO "comments" VALUES(1,1,1,'Sample ''é''',1,'2027-01-04 14:10:59.985042');
CREATE TABLE content_pieces (
	digest VARCHAR NOT NULL,
	position INTEGER NOT NULL,
	data BLOB NOT NULL,
	CONSTRAINT pk_content_pieces PRIMARY KEY (digest, position),
	CONSTRAINT fk_content_pieces_digest FOREIGN KEY(digest) REFERENCES contents (digest) ON DELETE CASCADE
);
INSERT INTO "content_pieces" VALUES('Sample ''é''',1,X'00FF');
CREATE TABLE contents (
	digest VARCHAR NOT NULL,
	used_at DATETIME NOT NULL,
	CONSTRAINT pk_contents PRIMARY KEY (digest)
);
INSERT INTO "contents" VALUES('Sample ''é''','2027-01-04 14:10:59.985042');
CREATE TABLE corrected_labels (
	submission_id VARCHAR NOT NULL,
	step_key VARCHAR NOT NULL,
	corrected_at DATETIME NOT NULL,
	CONSTRAINT pk_corrected_labels PRIMARY KEY (submission_id, step_key),
	CONSTRAINT fk_corrected_labels_submission_id FOREIGN KEY(submission_id) REFERENCES submissions (id) ON DELETE CASCADE
);
INSERT INTO "corrected_labels" VALUES('1','Sample ''é''','2027-01-04 14:10:59.985042');
CREATE TABLE course_checks (
	course_id INTEGER NOT NULL,
	run VARCHAR NOT NULL,
	heard_at DATETIME NOT NULL,
	cancelled BOOLEAN NOT NULL,
	progress JSON NOT NULL,
	CONSTRAINT pk_course_checks PRIMARY KEY (course_id),
	CONSTRAINT fk_course_checks_course_id FOREIGN KEY(course_id) REFERENCES courses (id) ON DELETE CASCADE
);
INSERT INTO "course_checks" VALUES(1,'Sample ''é''','2027-01-04 14:10:59.985042',1,'{}');
CREATE TABLE courses (
	id INTEGER NOT NULL,
	folder VARCHAR NOT NULL,
	served_at DATETIME NOT NULL,
	live_version VARCHAR,
	draft_version VARCHAR,
	live JSON NOT NULL,
	base JSON NOT NULL,
	edits JSON NOT NULL,
	edited_from JSON NOT NULL,
	CONSTRAINT pk_courses PRIMARY KEY (id),
	CONSTRAINT uq_courses_folder UNIQUE (folder)
);
INSERT INTO "courses" VALUES(1,'Sample ''é''','2027-01-04 14:10:59.985042','Sample ''é''','Sample ''é''','{}','{}','{}','{}');
CREATE TABLE drafts (
	user_id INTEGER NOT NULL,
	place VARCHAR NOT NULL,
	language VARCHAR NOT NULL,
	saved_at DATETIME NOT NULL,
	labels JSON NOT NULL,
	source TEXT NOT NULL,
	CONSTRAINT pk_drafts PRIMARY KEY (user_id, place, language),
	CONSTRAINT fk_drafts_user_id FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE
);
INSERT INTO "drafts" VALUES(1,'Sample ''é''','Sample ''é''','2027-01-04 14:10:59.985042','{}','Sample ''é''');
CREATE TABLE engine_sightings (
	instance VARCHAR NOT NULL,
	place VARCHAR NOT NULL,
	restarts INTEGER NOT NULL,
	seen_at DATETIME NOT NULL,
	CONSTRAINT pk_engine_sightings PRIMARY KEY (instance)
);
INSERT INTO "engine_sightings" VALUES('Sample ''é''','Sample ''é''',1,'2027-01-04 14:10:59.985042');
CREATE TABLE enrolments (
	id INTEGER NOT NULL,
	class_id INTEGER NOT NULL,
	user_id INTEGER,
	role VARCHAR NOT NULL,
	name VARCHAR NOT NULL,
	email VARCHAR,
	student_id VARCHAR,
	section VARCHAR,
	active BOOLEAN NOT NULL,
	extra_days INTEGER NOT NULL,
	extra_attempts INTEGER NOT NULL,
	revision INTEGER NOT NULL,
	CONSTRAINT pk_enrolments PRIMARY KEY (id),
	CONSTRAINT fk_enrolments_class_id FOREIGN KEY(class_id) REFERENCES classes (id) ON DELETE CASCADE,
	CONSTRAINT fk_enrolments_user_id FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE,
	CONSTRAINT uq_enrolments_class_id_email UNIQUE (class_id, email),
	CONSTRAINT uq_enrolments_class_id_student_id UNIQUE (class_id, student_id),
	CONSTRAINT uq_enrolments_user_id_class_id UNIQUE (user_id, class_id)
);
INSERT INTO "enrolments" VALUES(1,1,1,'instructor','Sample owner',NULL,NULL,NULL,1,0,0,0);
INSERT INTO "enrolments" VALUES(1000,1,1000,'learner','Sample 1000',NULL,NULL,'A',1,0,0,0);
INSERT INTO "enrolments" VALUES(1001,1,1001,'learner','Sample 1001',NULL,NULL,'B',1,0,0,0);
CREATE TABLE handshakes (
	token_hash VARCHAR NOT NULL,
	purpose VARCHAR NOT NULL,
	data JSON NOT NULL,
	expires_at DATETIME NOT NULL,
	CONSTRAINT pk_handshakes PRIMARY KEY (token_hash)
);
INSERT INTO "handshakes" VALUES('Sample ''é''','Sample ''é''','{}','2027-01-04 14:10:59.985042');
CREATE TABLE help_taken (
	user_id INTEGER NOT NULL,
	exercise_id VARCHAR NOT NULL,
	hints INTEGER NOT NULL,
	solution BOOLEAN NOT NULL,
	CONSTRAINT pk_help_taken PRIMARY KEY (user_id, exercise_id),
	CONSTRAINT fk_help_taken_user_id FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE
);
INSERT INTO "help_taken" VALUES(1,'Sample ''é''',1,1);
CREATE TABLE items (
	id INTEGER NOT NULL,
	assignment_id INTEGER NOT NULL,
	position INTEGER NOT NULL,
	"key" VARCHAR NOT NULL,
	title VARCHAR NOT NULL,
	points DOUBLE NOT NULL,
	CONSTRAINT pk_items PRIMARY KEY (id),
	CONSTRAINT fk_items_assignment_id FOREIGN KEY(assignment_id) REFERENCES assignments (id) ON DELETE CASCADE,
	CONSTRAINT uq_items_assignment_id_key UNIQUE (assignment_id, "key")
);
INSERT INTO "items" VALUES(1,1,0,'a-cte-is-not-a-cache','A name is not a cache',10.0);
CREATE TABLE links (
	token_hash VARCHAR NOT NULL,
	purpose VARCHAR NOT NULL,
	user_id INTEGER,
	enrolment_id INTEGER,
	expires_at DATETIME,
	CONSTRAINT pk_links PRIMARY KEY (token_hash),
	CONSTRAINT fk_links_enrolment_id FOREIGN KEY(enrolment_id) REFERENCES enrolments (id) ON DELETE CASCADE,
	CONSTRAINT fk_links_user_id FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE
);
INSERT INTO "links" VALUES('Sample ''é''','owner',1,1,'2027-01-04 14:10:59.985042');
CREATE TABLE lti_accounts (
	platform_id INTEGER NOT NULL,
	subject VARCHAR NOT NULL,
	user_id INTEGER NOT NULL,
	CONSTRAINT pk_lti_accounts PRIMARY KEY (platform_id, subject),
	CONSTRAINT fk_lti_accounts_platform_id FOREIGN KEY(platform_id) REFERENCES lti_platforms (id) ON DELETE CASCADE,
	CONSTRAINT fk_lti_accounts_user_id FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE
);
INSERT INTO "lti_accounts" VALUES(1,'Sample ''é''',1);
CREATE TABLE lti_courses (
	class_id INTEGER NOT NULL,
	platform_id INTEGER NOT NULL,
	context_id VARCHAR NOT NULL,
	title VARCHAR NOT NULL,
	is_canvas BOOLEAN NOT NULL,
	members_url VARCHAR,
	line_items_url VARCHAR,
	scopes JSON NOT NULL,
	platform_penalises BOOLEAN NOT NULL,
	synced_at DATETIME,
	CONSTRAINT pk_lti_courses PRIMARY KEY (class_id),
	CONSTRAINT fk_lti_courses_class_id FOREIGN KEY(class_id) REFERENCES classes (id) ON DELETE CASCADE,
	CONSTRAINT fk_lti_courses_platform_id FOREIGN KEY(platform_id) REFERENCES lti_platforms (id) ON DELETE CASCADE,
	CONSTRAINT uq_lti_courses_platform_id_context_id UNIQUE (platform_id, context_id)
);
INSERT INTO "lti_courses" VALUES(1,1,'Sample ''é''','Sample ''é''',1,'Sample ''é''','Sample ''é''','[]',1,'2027-01-04 14:10:59.985042');
CREATE TABLE lti_deliveries (
	assignment_id INTEGER NOT NULL,
	enrolment_id INTEGER NOT NULL,
	state VARCHAR NOT NULL,
	message TEXT NOT NULL,
	version INTEGER NOT NULL,
	queued_at DATETIME NOT NULL,
	due_at DATETIME NOT NULL,
	tries INTEGER NOT NULL,
	overwrite BOOLEAN NOT NULL,
	claimed_until DATETIME,
	stamp DATETIME,
	offered JSON NOT NULL,
	sent_at DATETIME,
	sent_attempt_at DATETIME,
	CONSTRAINT pk_lti_deliveries PRIMARY KEY (assignment_id, enrolment_id),
	CONSTRAINT fk_lti_deliveries_assignment_id FOREIGN KEY(assignment_id) REFERENCES lti_line_items (assignment_id) ON DELETE CASCADE,
	CONSTRAINT fk_lti_deliveries_enrolment_id FOREIGN KEY(enrolment_id) REFERENCES enrolments (id) ON DELETE CASCADE
);
INSERT INTO "lti_deliveries" VALUES(1,1,'waiting','Sample ''é''',1,'2027-01-04 14:10:59.985042','2027-01-04 14:10:59.985042',1,1,'2027-01-04 14:10:59.985042','2027-01-04 14:10:59.985042','[]','2027-01-04 14:10:59.985042','2027-01-04 14:10:59.985042');
CREATE TABLE lti_keys (
	id INTEGER NOT NULL,
	private_jwk JSON NOT NULL,
	CONSTRAINT pk_lti_keys PRIMARY KEY (id)
);
INSERT INTO "lti_keys" VALUES(1,'{}');
CREATE TABLE lti_line_items (
	assignment_id INTEGER NOT NULL,
	url VARCHAR NOT NULL,
	CONSTRAINT pk_lti_line_items PRIMARY KEY (assignment_id),
	CONSTRAINT fk_lti_line_items_assignment_id FOREIGN KEY(assignment_id) REFERENCES assignments (id) ON DELETE CASCADE
);
INSERT INTO "lti_line_items" VALUES(1,'Sample ''é''');
CREATE TABLE lti_platforms (
	id INTEGER NOT NULL,
	name VARCHAR NOT NULL,
	issuer VARCHAR NOT NULL,
	client_id VARCHAR NOT NULL,
	deployment_ids JSON NOT NULL,
	auth_url VARCHAR NOT NULL,
	token_url VARCHAR NOT NULL,
	keys_url VARCHAR NOT NULL,
	audience VARCHAR NOT NULL,
	origins JSON NOT NULL,
	CONSTRAINT pk_lti_platforms PRIMARY KEY (id),
	CONSTRAINT uq_lti_platforms_issuer_client_id UNIQUE (issuer, client_id)
);
INSERT INTO "lti_platforms" VALUES(1,'Sample ''é''','Sample ''é''','Sample ''é''','[]','Sample ''é''','Sample ''é''','Sample ''é''','Sample ''é''','[]');
CREATE TABLE observations (
	attempt_id INTEGER NOT NULL,
	kind VARCHAR NOT NULL,
	detail VARCHAR NOT NULL,
	CONSTRAINT pk_observations PRIMARY KEY (attempt_id, kind, detail),
	CONSTRAINT fk_observations_attempt_id FOREIGN KEY(attempt_id) REFERENCES attempts (id) ON DELETE CASCADE
);
INSERT INTO "observations" VALUES(1,'known','Mistake 1');
INSERT INTO "observations" VALUES(2,'known','Mistake 2');
INSERT INTO "observations" VALUES(3,'known','Mistake 3');
INSERT INTO "observations" VALUES(4,'known','Mistake 4');
INSERT INTO "observations" VALUES(5,'known','Mistake 5');
INSERT INTO "observations" VALUES(6,'known','Mistake 6');
INSERT INTO "observations" VALUES(7,'known','Mistake 0');
INSERT INTO "observations" VALUES(8,'known','Mistake 1');
INSERT INTO "observations" VALUES(9,'known','Mistake 2');
INSERT INTO "observations" VALUES(10,'known','Mistake 3');
CREATE TABLE regrade_results (
	regrade_id INTEGER NOT NULL,
	attempt_id INTEGER NOT NULL,
	state VARCHAR NOT NULL,
	marks DOUBLE NOT NULL,
	label_marks DOUBLE,
	report_json TEXT,
	CONSTRAINT pk_regrade_results PRIMARY KEY (regrade_id, attempt_id),
	CONSTRAINT fk_regrade_results_attempt_id FOREIGN KEY(attempt_id) REFERENCES attempts (id) ON DELETE CASCADE,
	CONSTRAINT fk_regrade_results_regrade_id FOREIGN KEY(regrade_id) REFERENCES regrades (id) ON DELETE CASCADE
);
INSERT INTO "regrade_results" VALUES(1,1,'done',1.0,NULL,'{"format":1,"verdict":"failed","output_ok":false,"score":0.0,"stdout":"","stderr":"","error":null,"warnings":[],"steps":[],"steps_changed":false,"cases":[],"requirements":[],"counterexample":null,"displays":[],"result":null,"files":[],"elapsed_ms":0}');
INSERT INTO "regrade_results" VALUES(1,2,'done',1.0,NULL,'{"format":1,"verdict":"failed","output_ok":false,"score":0.0,"stdout":"","stderr":"","error":null,"warnings":[],"steps":[],"steps_changed":false,"cases":[],"requirements":[],"counterexample":null,"displays":[],"result":null,"files":[],"elapsed_ms":0}');
INSERT INTO "regrade_results" VALUES(1,3,'done',1.0,NULL,'{"format":1,"verdict":"failed","output_ok":false,"score":0.0,"stdout":"","stderr":"","error":null,"warnings":[],"steps":[],"steps_changed":false,"cases":[],"requirements":[],"counterexample":null,"displays":[],"result":null,"files":[],"elapsed_ms":0}');
INSERT INTO "regrade_results" VALUES(1,4,'done',1.0,NULL,'{"format":1,"verdict":"failed","output_ok":false,"score":0.0,"stdout":"","stderr":"","error":null,"warnings":[],"steps":[],"steps_changed":false,"cases":[],"requirements":[],"counterexample":null,"displays":[],"result":null,"files":[],"elapsed_ms":0}');
INSERT INTO "regrade_results" VALUES(1,5,'done',1.0,NULL,'{"format":1,"verdict":"failed","output_ok":false,"score":0.0,"stdout":"","stderr":"","error":null,"warnings":[],"steps":[],"steps_changed":false,"cases":[],"requirements":[],"counterexample":null,"displays":[],"result":null,"files":[],"elapsed_ms":0}');
INSERT INTO "regrade_results" VALUES(1,6,'done',1.0,NULL,'{"format":1,"verdict":"failed","output_ok":false,"score":0.0,"stdout":"","stderr":"","error":null,"warnings":[],"steps":[],"steps_changed":false,"cases":[],"requirements":[],"counterexample":null,"displays":[],"result":null,"files":[],"elapsed_ms":0}');
INSERT INTO "regrade_results" VALUES(1,7,'done',1.0,NULL,'{"format":1,"verdict":"failed","output_ok":false,"score":0.0,"stdout":"","stderr":"","error":null,"warnings":[],"steps":[],"steps_changed":false,"cases":[],"requirements":[],"counterexample":null,"displays":[],"result":null,"files":[],"elapsed_ms":0}');
INSERT INTO "regrade_results" VALUES(1,8,'done',1.0,NULL,'{"format":1,"verdict":"failed","output_ok":false,"score":0.0,"stdout":"","stderr":"","error":null,"warnings":[],"steps":[],"steps_changed":false,"cases":[],"requirements":[],"counterexample":null,"displays":[],"result":null,"files":[],"elapsed_ms":0}');
INSERT INTO "regrade_results" VALUES(1,9,'done',1.0,NULL,'{"format":1,"verdict":"failed","output_ok":false,"score":0.0,"stdout":"","stderr":"","error":null,"warnings":[],"steps":[],"steps_changed":false,"cases":[],"requirements":[],"counterexample":null,"displays":[],"result":null,"files":[],"elapsed_ms":0}');
INSERT INTO "regrade_results" VALUES(1,10,'done',1.0,NULL,'{"format":1,"verdict":"failed","output_ok":false,"score":0.0,"stdout":"","stderr":"","error":null,"warnings":[],"steps":[],"steps_changed":false,"cases":[],"requirements":[],"counterexample":null,"displays":[],"result":null,"files":[],"elapsed_ms":0}');
CREATE TABLE regrades (
	id INTEGER NOT NULL,
	item_id INTEGER NOT NULL,
	version VARCHAR NOT NULL,
	state VARCHAR NOT NULL,
	moved JSON NOT NULL,
	author_id INTEGER,
	made_at DATETIME NOT NULL,
	CONSTRAINT pk_regrades PRIMARY KEY (id),
	CONSTRAINT fk_regrades_author_id FOREIGN KEY(author_id) REFERENCES users (id) ON DELETE SET NULL,
	CONSTRAINT fk_regrades_item_id FOREIGN KEY(item_id) REFERENCES items (id) ON DELETE CASCADE
);
INSERT INTO "regrades" VALUES(1,1,'a94d0defc99b77ea','open','[]',1,'2027-01-04 14:11:01.250539');
CREATE TABLE review_requests (
	attempt_id INTEGER NOT NULL,
	asked_at DATETIME NOT NULL,
	message TEXT NOT NULL,
	answered_at DATETIME,
	reply TEXT,
	CONSTRAINT pk_review_requests PRIMARY KEY (attempt_id),
	CONSTRAINT fk_review_requests_attempt_id FOREIGN KEY(attempt_id) REFERENCES attempts (id) ON DELETE CASCADE
);
INSERT INTO "review_requests" VALUES(1,'2027-01-04 14:11:01.249415','Why?',NULL,NULL);
INSERT INTO "review_requests" VALUES(6,'2027-01-04 14:11:01.249418','Why?',NULL,NULL);
CREATE TABLE scores (
	assignment_id INTEGER NOT NULL,
	enrolment_id INTEGER NOT NULL,
	points DOUBLE,
	before_penalty DOUBLE,
	possible DOUBLE NOT NULL,
	accepted_at DATETIME,
	due_at DATETIME NOT NULL,
	late BOOLEAN NOT NULL,
	excused BOOLEAN NOT NULL,
	overridden BOOLEAN NOT NULL,
	changed_at DATETIME NOT NULL,
	CONSTRAINT pk_scores PRIMARY KEY (assignment_id, enrolment_id),
	CONSTRAINT fk_scores_assignment_id FOREIGN KEY(assignment_id) REFERENCES assignments (id) ON DELETE CASCADE,
	CONSTRAINT fk_scores_enrolment_id FOREIGN KEY(enrolment_id) REFERENCES enrolments (id) ON DELETE CASCADE
);
INSERT INTO "scores" VALUES(1,1000,5.0,5.0,10.0,'2026-12-29 14:11:01.223995','2027-01-05 14:11:01.223995',0,0,0,'2027-01-04 14:11:01.245173');
INSERT INTO "scores" VALUES(1,1001,10.0,10.0,10.0,'2026-12-29 14:11:01.223995','2027-01-05 14:11:01.223995',0,0,0,'2027-01-04 14:11:01.245180');
CREATE TABLE seat_aliases (
	enrolment_id INTEGER NOT NULL,
	username VARCHAR,
	subject VARCHAR,
	CONSTRAINT pk_seat_aliases PRIMARY KEY (enrolment_id),
	CONSTRAINT fk_seat_aliases_enrolment_id FOREIGN KEY(enrolment_id) REFERENCES enrolments (id) ON DELETE CASCADE
);
INSERT INTO "seat_aliases" VALUES(1,'Sample ''é''','Sample ''é''');
CREATE TABLE sign_ins (
	token_hash VARCHAR NOT NULL,
	user_id INTEGER NOT NULL,
	created_at DATETIME NOT NULL, browser VARCHAR DEFAULT '' NOT NULL,
	CONSTRAINT pk_sign_ins PRIMARY KEY (token_hash),
	CONSTRAINT fk_sign_ins_user_id FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE
);
INSERT INTO "sign_ins" VALUES('Sample ''é''',1,'2027-01-04 14:10:59.985042','Sample ''é''');
CREATE TABLE snippets (
	id INTEGER NOT NULL,
	user_id INTEGER NOT NULL,
	name VARCHAR NOT NULL,
	saved_at DATETIME NOT NULL,
	language VARCHAR NOT NULL,
	source TEXT NOT NULL,
	CONSTRAINT pk_snippets PRIMARY KEY (id),
	CONSTRAINT fk_snippets_user_id FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE,
	CONSTRAINT uq_snippets_user_id_name UNIQUE (user_id, name)
);
INSERT INTO "snippets" VALUES(1,1,'Sample ''é''','2027-01-04 14:10:59.985042','Sample ''é''','Sample ''é''');
CREATE TABLE sso_accounts (
	issuer VARCHAR NOT NULL,
	subject VARCHAR NOT NULL,
	user_id INTEGER NOT NULL,
	CONSTRAINT pk_sso_accounts PRIMARY KEY (issuer, subject),
	CONSTRAINT fk_sso_accounts_user_id FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE
);
INSERT INTO "sso_accounts" VALUES('Sample ''é''','Sample ''é''',1);
CREATE TABLE submissions (
	id VARCHAR NOT NULL,
	user_id INTEGER NOT NULL,
	request_id VARCHAR,
	exercise_id VARCHAR NOT NULL,
	accepted_at DATETIME NOT NULL,
	state VARCHAR NOT NULL,
	graded_at DATETIME,
	exercise_version VARCHAR,
	verdict VARCHAR,
	score DOUBLE,
	uses_attempt BOOLEAN NOT NULL,
	language VARCHAR NOT NULL,
	labels JSON NOT NULL,
	source TEXT NOT NULL,
	report_json TEXT, item_id INTEGER,
	CONSTRAINT pk_submissions PRIMARY KEY (id),
	CONSTRAINT fk_submissions_user_id FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE,
	CONSTRAINT uq_submissions_user_id_request_id UNIQUE (user_id, request_id)
);
INSERT INTO "submissions" VALUES('1',1000,NULL,'a-cte-is-not-a-cache','2026-12-29 14:11:01.223995','done',NULL,NULL,NULL,NULL,1,'python','[]','from pyspark.sql import Window
from pyspark.sql import functions as F

region = Window.partitionBy("region")

result = (
    orders.groupBy("region", "status")
    .agg(F.sum("amount").alias("total"))
    .withColumns(
        {
            "region_total": F.sum("total").over(region),
            "behind_top": F.max("total").over(region) - F.col("total"),
        }
    )
    .filter(F.col("status") != "cancelled")
)
','{"format":1,"verdict":"failed","output_ok":false,"score":0.0,"stdout":"","stderr":"","error":null,"warnings":[],"steps":[],"steps_changed":false,"cases":[],"requirements":[],"counterexample":null,"displays":[],"result":null,"files":[],"elapsed_ms":0}',1);
INSERT INTO "submissions" VALUES('2',1000,NULL,'a-cte-is-not-a-cache','2026-12-29 14:11:01.223995','done',NULL,NULL,NULL,NULL,1,'python','[]','from pyspark.sql import Window
from pyspark.sql import functions as F

region = Window.partitionBy("region")

result = (
    orders.groupBy("region", "status")
    .agg(F.sum("amount").alias("total"))
    .withColumns(
        {
            "region_total": F.sum("total").over(region),
            "behind_top": F.max("total").over(region) - F.col("total"),
        }
    )
    .filter(F.col("status") != "cancelled")
)
','{"format":1,"verdict":"failed","output_ok":false,"score":0.0,"stdout":"","stderr":"","error":null,"warnings":[],"steps":[],"steps_changed":false,"cases":[],"requirements":[],"counterexample":null,"displays":[],"result":null,"files":[],"elapsed_ms":0}',1);
INSERT INTO "submissions" VALUES('3',1000,NULL,'a-cte-is-not-a-cache','2026-12-29 14:11:01.223995','done',NULL,NULL,NULL,NULL,1,'python','[]','from pyspark.sql import Window
from pyspark.sql import functions as F

region = Window.partitionBy("region")

result = (
    orders.groupBy("region", "status")
    .agg(F.sum("amount").alias("total"))
    .withColumns(
        {
            "region_total": F.sum("total").over(region),
            "behind_top": F.max("total").over(region) - F.col("total"),
        }
    )
    .filter(F.col("status") != "cancelled")
)
','{"format":1,"verdict":"failed","output_ok":false,"score":0.0,"stdout":"","stderr":"","error":null,"warnings":[],"steps":[],"steps_changed":false,"cases":[],"requirements":[],"counterexample":null,"displays":[],"result":null,"files":[],"elapsed_ms":0}',1);
INSERT INTO "submissions" VALUES('4',1000,NULL,'a-cte-is-not-a-cache','2026-12-29 14:11:01.223995','done',NULL,NULL,NULL,NULL,1,'python','[]','from pyspark.sql import Window
from pyspark.sql import functions as F

region = Window.partitionBy("region")

result = (
    orders.groupBy("region", "status")
    .agg(F.sum("amount").alias("total"))
    .withColumns(
        {
            "region_total": F.sum("total").over(region),
            "behind_top": F.max("total").over(region) - F.col("total"),
        }
    )
    .filter(F.col("status") != "cancelled")
)
','{"format":1,"verdict":"failed","output_ok":false,"score":0.0,"stdout":"","stderr":"","error":null,"warnings":[],"steps":[],"steps_changed":false,"cases":[],"requirements":[],"counterexample":null,"displays":[],"result":null,"files":[],"elapsed_ms":0}',1);
INSERT INTO "submissions" VALUES('5',1000,NULL,'a-cte-is-not-a-cache','2026-12-29 14:11:01.223995','done',NULL,NULL,NULL,NULL,1,'python','[]','from pyspark.sql import Window
from pyspark.sql import functions as F

region = Window.partitionBy("region")

result = (
    orders.groupBy("region", "status")
    .agg(F.sum("amount").alias("total"))
    .withColumns(
        {
            "region_total": F.sum("total").over(region),
            "behind_top": F.max("total").over(region) - F.col("total"),
        }
    )
    .filter(F.col("status") != "cancelled")
)
','{"format":1,"verdict":"failed","output_ok":false,"score":0.0,"stdout":"","stderr":"","error":null,"warnings":[],"steps":[],"steps_changed":false,"cases":[],"requirements":[],"counterexample":null,"displays":[],"result":null,"files":[],"elapsed_ms":0}',1);
INSERT INTO "submissions" VALUES('6',1001,NULL,'a-cte-is-not-a-cache','2026-12-29 14:11:01.223995','done',NULL,NULL,NULL,NULL,1,'python','[]','from pyspark.sql import Window
from pyspark.sql import functions as F

region = Window.partitionBy("region")

result = (
    orders.groupBy("region", "status")
    .agg(F.sum("amount").alias("total"))
    .withColumns(
        {
            "region_total": F.sum("total").over(region),
            "behind_top": F.max("total").over(region) - F.col("total"),
        }
    )
    .filter(F.col("status") != "cancelled")
)
','{"format":1,"verdict":"failed","output_ok":false,"score":0.0,"stdout":"","stderr":"","error":null,"warnings":[],"steps":[],"steps_changed":false,"cases":[],"requirements":[],"counterexample":null,"displays":[],"result":null,"files":[],"elapsed_ms":0}',1);
INSERT INTO "submissions" VALUES('7',1001,NULL,'a-cte-is-not-a-cache','2026-12-29 14:11:01.223995','done',NULL,NULL,NULL,NULL,1,'python','[]','from pyspark.sql import Window
from pyspark.sql import functions as F

region = Window.partitionBy("region")

result = (
    orders.groupBy("region", "status")
    .agg(F.sum("amount").alias("total"))
    .withColumns(
        {
            "region_total": F.sum("total").over(region),
            "behind_top": F.max("total").over(region) - F.col("total"),
        }
    )
    .filter(F.col("status") != "cancelled")
)
','{"format":1,"verdict":"failed","output_ok":false,"score":0.0,"stdout":"","stderr":"","error":null,"warnings":[],"steps":[],"steps_changed":false,"cases":[],"requirements":[],"counterexample":null,"displays":[],"result":null,"files":[],"elapsed_ms":0}',1);
INSERT INTO "submissions" VALUES('8',1001,NULL,'a-cte-is-not-a-cache','2026-12-29 14:11:01.223995','done',NULL,NULL,NULL,NULL,1,'python','[]','from pyspark.sql import Window
from pyspark.sql import functions as F

region = Window.partitionBy("region")

result = (
    orders.groupBy("region", "status")
    .agg(F.sum("amount").alias("total"))
    .withColumns(
        {
            "region_total": F.sum("total").over(region),
            "behind_top": F.max("total").over(region) - F.col("total"),
        }
    )
    .filter(F.col("status") != "cancelled")
)
','{"format":1,"verdict":"failed","output_ok":false,"score":0.0,"stdout":"","stderr":"","error":null,"warnings":[],"steps":[],"steps_changed":false,"cases":[],"requirements":[],"counterexample":null,"displays":[],"result":null,"files":[],"elapsed_ms":0}',1);
INSERT INTO "submissions" VALUES('9',1001,NULL,'a-cte-is-not-a-cache','2026-12-29 14:11:01.223995','done',NULL,NULL,NULL,NULL,1,'python','[]','from pyspark.sql import Window
from pyspark.sql import functions as F

region = Window.partitionBy("region")

result = (
    orders.groupBy("region", "status")
    .agg(F.sum("amount").alias("total"))
    .withColumns(
        {
            "region_total": F.sum("total").over(region),
            "behind_top": F.max("total").over(region) - F.col("total"),
        }
    )
    .filter(F.col("status") != "cancelled")
)
','{"format":1,"verdict":"failed","output_ok":false,"score":0.0,"stdout":"","stderr":"","error":null,"warnings":[],"steps":[],"steps_changed":false,"cases":[],"requirements":[],"counterexample":null,"displays":[],"result":null,"files":[],"elapsed_ms":0}',1);
INSERT INTO "submissions" VALUES('10',1001,NULL,'a-cte-is-not-a-cache','2026-12-29 14:11:01.223995','done',NULL,NULL,NULL,NULL,1,'python','[]','from pyspark.sql import Window
from pyspark.sql import functions as F

region = Window.partitionBy("region")

result = (
    orders.groupBy("region", "status")
    .agg(F.sum("amount").alias("total"))
    .withColumns(
        {
            "region_total": F.sum("total").over(region),
            "behind_top": F.max("total").over(region) - F.col("total"),
        }
    )
    .filter(F.col("status") != "cancelled")
)
','{"format":1,"verdict":"failed","output_ok":false,"score":0.0,"stdout":"","stderr":"","error":null,"warnings":[],"steps":[],"steps_changed":false,"cases":[],"requirements":[],"counterexample":null,"displays":[],"result":null,"files":[],"elapsed_ms":0}',1);
CREATE TABLE task_texts (
	"key" VARCHAR NOT NULL,
	version VARCHAR NOT NULL,
	html TEXT NOT NULL,
	options JSON NOT NULL,
	CONSTRAINT pk_task_texts PRIMARY KEY ("key", version)
);
INSERT INTO "task_texts" VALUES('Sample ''é''','Sample ''é''','Sample ''é''','[]');
CREATE TABLE throttles (
	"key" VARCHAR NOT NULL,
	tries INTEGER NOT NULL,
	ends_at DATETIME NOT NULL,
	CONSTRAINT pk_throttles PRIMARY KEY ("key")
);
INSERT INTO "throttles" VALUES('Sample ''é''',1,'2027-01-04 14:10:59.985042');
CREATE TABLE totals (
	name VARCHAR NOT NULL,
	label VARCHAR NOT NULL,
	amount DOUBLE NOT NULL,
	CONSTRAINT pk_totals PRIMARY KEY (name, label)
);
INSERT INTO "totals" VALUES('Sample ''é''','Sample ''é''',0.25);
CREATE TABLE uploads (
	user_id INTEGER NOT NULL,
	name VARCHAR NOT NULL,
	digest VARCHAR NOT NULL,
	CONSTRAINT pk_uploads PRIMARY KEY (user_id),
	CONSTRAINT fk_uploads_user_id FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE
);
INSERT INTO "uploads" VALUES(1,'Sample ''é''','Sample ''é''');
CREATE TABLE users (
	id INTEGER NOT NULL,
	role VARCHAR NOT NULL,
	created_at DATETIME NOT NULL, name VARCHAR DEFAULT '' NOT NULL, email VARCHAR, password_hash VARCHAR,
	CONSTRAINT pk_users PRIMARY KEY (id)
);
INSERT INTO "users" VALUES(1,'owner','2027-01-04 14:11:00.133030','Sample owner',NULL,NULL);
INSERT INTO "users" VALUES(1000,'learner','2027-01-04 14:11:01.223455','Sample 1000',NULL,NULL);
INSERT INTO "users" VALUES(1001,'learner','2027-01-04 14:11:01.223458','Sample 1001',NULL,NULL);
CREATE INDEX ix_submissions_state ON submissions (state);
CREATE INDEX ix_submissions_user_id_exercise_id ON submissions (user_id, exercise_id);
CREATE INDEX ix_throttles_ends_at ON throttles (ends_at);
CREATE INDEX ix_api_tokens_user_id ON api_tokens (user_id);
CREATE INDEX ix_assignments_class_id ON assignments (class_id);
CREATE INDEX ix_enrolments_class_id_extra_days ON enrolments (class_id, extra_days);
CREATE INDEX ix_adjustments_enrolment_id ON adjustments (enrolment_id);
CREATE INDEX ix_changes_class_id ON changes (class_id);
CREATE INDEX ix_changes_enrolment_id ON changes (enrolment_id);
CREATE INDEX ix_comments_enrolment_id ON comments (enrolment_id);
CREATE INDEX ix_links_enrolment_id ON links (enrolment_id);
CREATE INDEX ix_links_user_id ON links (user_id);
CREATE INDEX ix_scores_enrolment_id ON scores (enrolment_id);
CREATE INDEX ix_attempts_enrolment_id ON attempts (enrolment_id);
CREATE INDEX ix_attempts_item_id_enrolment_id ON attempts (item_id, enrolment_id);
CREATE INDEX ix_attempts_submission_id ON attempts (submission_id);
CREATE INDEX ix_regrades_item_id ON regrades (item_id);
CREATE INDEX ix_regrade_results_attempt_id ON regrade_results (attempt_id);
CREATE INDEX ix_regrade_results_regrade_id_state ON regrade_results (regrade_id, state);
CREATE UNIQUE INDEX ix_users_email ON users (email);
CREATE INDEX ix_handshakes_expires_at ON handshakes (expires_at);
CREATE INDEX ix_sso_accounts_user_id ON sso_accounts (user_id);
CREATE INDEX ix_lti_accounts_user_id ON lti_accounts (user_id);
CREATE INDEX ix_seat_aliases_subject ON seat_aliases (subject);
CREATE INDEX ix_lti_deliveries_enrolment_id ON lti_deliveries (enrolment_id);
CREATE INDEX ix_lti_deliveries_state_due_at ON lti_deliveries (state, due_at);
CREATE INDEX ix_contents_used_at ON contents (used_at);
COMMIT;
