SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA dbos;
CREATE FUNCTION dbos.enqueue_workflow(workflow_name text, queue_name text, positional_args json[] DEFAULT ARRAY[]::json[], named_args json DEFAULT '{}'::json, class_name text DEFAULT NULL::text, config_name text DEFAULT NULL::text, workflow_id text DEFAULT NULL::text, app_version text DEFAULT NULL::text, timeout_ms bigint DEFAULT NULL::bigint, deadline_epoch_ms bigint DEFAULT NULL::bigint, deduplication_id text DEFAULT NULL::text, priority integer DEFAULT NULL::integer, queue_partition_key text DEFAULT NULL::text, authenticated_user text DEFAULT NULL::text, authenticated_roles text DEFAULT NULL::text, delay_until_epoch_ms bigint DEFAULT NULL::bigint, application_name text DEFAULT NULL::text, object_name text DEFAULT NULL::text, object_id text DEFAULT NULL::text) RETURNS text
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    v_workflow_id TEXT;
    v_serialized_inputs TEXT;
    v_owner_xid TEXT;
    v_recovery_attempts INT4 := 0;
    v_priority INT4;
    v_status TEXT;
BEGIN
    -- Validate required parameters
    IF workflow_name IS NULL OR workflow_name = '' THEN
        RAISE EXCEPTION 'Workflow name cannot be null or empty';
    END IF;
    IF queue_name IS NULL OR queue_name = '' THEN
        RAISE EXCEPTION 'Queue name cannot be null or empty';
    END IF;
    IF named_args IS NOT NULL AND jsonb_typeof(named_args::jsonb) != 'object' THEN
        RAISE EXCEPTION 'Named args must be a JSON object';
    END IF;
    IF workflow_id IS NOT NULL AND workflow_id = '' THEN
        RAISE EXCEPTION 'Workflow ID cannot be an empty string if provided.';
    END IF;
    IF delay_until_epoch_ms IS NOT NULL AND delay_until_epoch_ms < 0 THEN
        RAISE EXCEPTION 'delay_until_epoch_ms must be >= 0';
    END IF;
    IF (object_name IS NULL) != (object_id IS NULL) THEN
        RAISE EXCEPTION 'object_name and object_id must be given together';
    END IF;
    IF object_name = '' OR object_id = '' THEN
        RAISE EXCEPTION 'object_name and object_id cannot be empty strings';
    END IF;
    IF object_name IS NOT NULL AND (class_name IS NOT NULL OR config_name IS NOT NULL) THEN
        RAISE EXCEPTION 'object_name and object_id cannot be combined with class_name or config_name';
    END IF;
    v_workflow_id := COALESCE(workflow_id, gen_random_uuid()::TEXT);
    v_owner_xid := gen_random_uuid()::TEXT;
    v_priority := COALESCE(priority, 0);
    v_serialized_inputs := json_build_object(
        'positionalArgs', positional_args,
        'namedArgs', named_args
    )::TEXT;
    v_status := CASE WHEN delay_until_epoch_ms IS NULL THEN 'ENQUEUED' ELSE 'DELAYED' END;
    INSERT INTO "dbos".workflow_status (
        workflow_uuid, status,
        name, class_name, config_name,
        queue_name, deduplication_id, priority, queue_partition_key,
        application_version,
        recovery_attempts,
        workflow_timeout_ms, workflow_deadline_epoch_ms,
        parent_workflow_id, owner_xid, serialization,
        authenticated_user, authenticated_roles,
        delay_until_epoch_ms, application_name,
        object_name, object_id
    ) VALUES (
        v_workflow_id, v_status,
        workflow_name, class_name, config_name,
        queue_name, deduplication_id, v_priority, queue_partition_key,
        app_version,
        v_recovery_attempts,
        timeout_ms, deadline_epoch_ms,
        NULL, v_owner_xid, 'portable_json',
        authenticated_user, authenticated_roles,
        delay_until_epoch_ms, application_name,
        object_name, object_id
    )
    ON CONFLICT (workflow_uuid)
    DO UPDATE SET
        updated_at = EXCLUDED.updated_at;
    INSERT INTO "dbos".workflow_input (
        workflow_uuid, inputs
    ) VALUES (
        v_workflow_id, v_serialized_inputs
    )
    ON CONFLICT (workflow_uuid) DO NOTHING;
    RETURN v_workflow_id;
EXCEPTION
    WHEN unique_violation THEN
        RAISE EXCEPTION 'DBOS queue duplicated'
            USING DETAIL = format('Workflow %s with queue %s and deduplication ID %s already exists', v_workflow_id, queue_name, deduplication_id),
                ERRCODE = 'unique_violation';
END;
$$;
CREATE FUNCTION dbos.notifications_function() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    payload text := NEW.destination_uuid || '::' || NEW.topic;
BEGIN
    PERFORM pg_notify('dbos_notifications_channel', payload);
    RETURN NEW;
END;
$$;
CREATE FUNCTION dbos.send_message(destination_id text, message json, topic text DEFAULT NULL::text, message_id text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    v_topic TEXT := COALESCE(topic, '__null__topic__');
    v_message_id TEXT := COALESCE(message_id, gen_random_uuid()::TEXT);
BEGIN
    INSERT INTO "dbos".notifications (
        destination_uuid, topic, message, message_uuid, serialization
    ) VALUES (
        destination_id, v_topic, message, v_message_id, 'portable_json'
    )
    ON CONFLICT (message_uuid) DO NOTHING;
    UPDATE "dbos".workflow_status
    -- Status is tested in SET, not WHERE, so the planner cannot scan idx_workflow_status_suspended.
    SET delay_until_epoch_ms = CASE WHEN status = 'SUSPENDED' THEN 0 ELSE delay_until_epoch_ms END
    WHERE workflow_uuid = destination_id
        AND suspend_key = v_topic;
EXCEPTION
    WHEN foreign_key_violation THEN
        RAISE EXCEPTION 'DBOS non-existent workflow'
            USING DETAIL = format('Destination workflow %s does not exist', destination_id),
                ERRCODE = 'foreign_key_violation';
END;
$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE dbos.application_versions (
    version_id text NOT NULL,
    version_name text NOT NULL,
    version_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    application_name text
);
CREATE TABLE dbos.dbos_migrations (
    version bigint NOT NULL
);
CREATE TABLE dbos.durable_object_state (
    application_name text NOT NULL,
    object_name text NOT NULL,
    object_id text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.event_dispatch_kv (
    service_name text NOT NULL,
    workflow_fn_name text NOT NULL,
    key text NOT NULL,
    value text,
    update_seq numeric(38,0),
    update_time numeric(38,15)
);
CREATE TABLE dbos.external_objects (
    object_key text NOT NULL,
    store_id text NOT NULL,
    workflow_uuid text NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE dbos.notifications (
    message_uuid text DEFAULT gen_random_uuid() NOT NULL,
    destination_uuid text NOT NULL,
    topic text,
    message text NOT NULL,
    created_at_epoch_ms bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    serialization text,
    consumed boolean DEFAULT false NOT NULL,
    consumed_by_function_id integer
);
CREATE TABLE dbos.operation_outputs (
    workflow_uuid text NOT NULL,
    function_id integer NOT NULL,
    function_name text DEFAULT ''::text NOT NULL,
    output text,
    error text,
    child_workflow_id text,
    started_at_epoch_ms bigint,
    completed_at_epoch_ms bigint,
    serialization text,
    application_name text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.queues (
    queue_id text DEFAULT (gen_random_uuid())::text NOT NULL,
    name text NOT NULL,
    concurrency integer,
    worker_concurrency integer,
    rate_limit_max integer,
    rate_limit_period_sec double precision,
    priority_enabled boolean DEFAULT false NOT NULL,
    partition_queue boolean DEFAULT false NOT NULL,
    polling_interval_sec double precision DEFAULT 1.0 NOT NULL,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    application_name text,
    partition_concurrency integer,
    partition_worker_concurrency integer,
    partition_rate_limit_max integer,
    partition_rate_limit_period_sec double precision
);
CREATE TABLE dbos.streams (
    workflow_uuid text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    "offset" integer NOT NULL,
    function_id integer DEFAULT 0 NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_events (
    workflow_uuid text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_events_history (
    workflow_uuid text NOT NULL,
    function_id integer NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_input (
    workflow_uuid text NOT NULL,
    inputs text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.workflow_output (
    workflow_uuid text NOT NULL,
    output text,
    error text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.workflow_schedules (
    schedule_id text NOT NULL,
    schedule_name text NOT NULL,
    workflow_name text NOT NULL,
    workflow_class_name text,
    schedule text NOT NULL,
    status text DEFAULT 'ACTIVE'::text NOT NULL,
    context text NOT NULL,
    last_fired_at text,
    automatic_backfill boolean DEFAULT false NOT NULL,
    cron_timezone text,
    queue_name text,
    application_name text,
    object_name text,
    object_id text,
    queue_partition_key text
);
CREATE TABLE dbos.workflow_status (
    workflow_uuid text NOT NULL,
    status text,
    name text,
    authenticated_user text,
    assumed_role text,
    authenticated_roles text,
    request text,
    output text,
    error text,
    executor_id text,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL,
    application_version text,
    application_id text,
    class_name character varying(255) DEFAULT NULL::character varying,
    config_name character varying(255) DEFAULT NULL::character varying,
    recovery_attempts bigint DEFAULT 0,
    queue_name text,
    workflow_timeout_ms bigint,
    workflow_deadline_epoch_ms bigint,
    inputs text,
    started_at_epoch_ms bigint,
    deduplication_id text,
    priority integer DEFAULT 0 NOT NULL,
    queue_partition_key text,
    forked_from text,
    owner_xid text,
    parent_workflow_id text,
    serialization text,
    delay_until_epoch_ms bigint,
    was_forked_from boolean DEFAULT false NOT NULL,
    rate_limited boolean DEFAULT false NOT NULL,
    completed_at bigint,
    attributes jsonb,
    schedule_name text,
    debounce_deadline_epoch_ms bigint,
    is_debounced boolean DEFAULT false NOT NULL,
    application_name text,
    creator_xid text,
    suspend_key text,
    archive_pending boolean,
    result_waiter_ids text[],
    object_name text,
    object_id text
);
CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.batches (
    tournament_id text NOT NULL,
    number integer NOT NULL,
    row_start integer NOT NULL,
    row_stop integer NOT NULL,
    column_start integer NOT NULL,
    column_stop integer NOT NULL,
    repetition_start integer NOT NULL,
    repetition_stop integer NOT NULL,
    turns bigint NOT NULL,
    turns_done bigint NOT NULL,
    lane text NOT NULL,
    state text NOT NULL,
    workflow_id text,
    attempt integer NOT NULL,
    failures integer NOT NULL,
    deaths integer NOT NULL
);
CREATE TABLE public.boards (
    contest_id text NOT NULL,
    version integer NOT NULL,
    content bytea NOT NULL
);
CREATE TABLE public.chunks (
    tournament_id text NOT NULL,
    batch integer NOT NULL,
    stop bigint NOT NULL,
    content bytea NOT NULL
);
ALTER TABLE ONLY public.chunks ALTER COLUMN content SET STORAGE EXTERNAL;
CREATE TABLE public.classmates (
    key_id text NOT NULL,
    class_name text NOT NULL
);
CREATE TABLE public.contests (
    id text NOT NULL,
    name text NOT NULL,
    owner_id text NOT NULL,
    description text NOT NULL,
    opens_at timestamp without time zone,
    closes_at timestamp without time zone,
    allowed_kinds json,
    quota integer,
    work_limit double precision NOT NULL,
    class_name text,
    join_code text,
    revealed boolean NOT NULL,
    seed bigint NOT NULL,
    final_seed bigint NOT NULL,
    final_salt text NOT NULL,
    phase text NOT NULL,
    round_id text,
    error text,
    retry_at timestamp without time zone,
    board_version integer NOT NULL,
    created_at timestamp without time zone NOT NULL,
    rules text NOT NULL
);
CREATE TABLE public.definitions (
    collection text NOT NULL,
    name text NOT NULL,
    version integer NOT NULL,
    folded_name text NOT NULL,
    owner_id text NOT NULL,
    kind text NOT NULL,
    description text NOT NULL,
    created_at timestamp without time zone NOT NULL,
    definition text NOT NULL
);
CREATE TABLE public.documents (
    tournament_id text NOT NULL,
    name text NOT NULL,
    content bytea NOT NULL
);
ALTER TABLE ONLY public.documents ALTER COLUMN content SET STORAGE EXTERNAL;
CREATE TABLE public.entries (
    contest_id text NOT NULL,
    id integer NOT NULL,
    entrant_id text,
    version integer NOT NULL,
    name text NOT NULL,
    folded_name text NOT NULL,
    status text NOT NULL,
    failures integer NOT NULL,
    error text,
    behaviour text,
    idempotency_key text,
    request_digest text,
    created_at timestamp without time zone NOT NULL,
    strategy text NOT NULL
);
CREATE TABLE public.keys (
    id text NOT NULL,
    name text NOT NULL,
    role text NOT NULL,
    digest text,
    issuer_id text,
    created_at timestamp without time zone NOT NULL,
    revoked_at timestamp without time zone,
    turns_played bigint DEFAULT '0'::bigint NOT NULL
);
CREATE TABLE public.scores (
    tournament_id text NOT NULL,
    batch integer NOT NULL,
    content bytea NOT NULL
);
ALTER TABLE ONLY public.scores ALTER COLUMN content SET STORAGE EXTERNAL;
CREATE TABLE public.tournaments (
    id text NOT NULL,
    owner_id text NOT NULL,
    contest_id text,
    idempotency_key text,
    request_digest text,
    status text NOT NULL,
    error text,
    summary text NOT NULL,
    engine text NOT NULL,
    seconds double precision NOT NULL,
    turns_total bigint NOT NULL,
    turns_done bigint NOT NULL,
    batches_left integer NOT NULL,
    batches_sent integer NOT NULL,
    created_at timestamp without time zone NOT NULL,
    finished_at timestamp without time zone
);
CREATE TABLE public.workers (
    id text NOT NULL,
    threads integer NOT NULL,
    engines text NOT NULL,
    beats bigint NOT NULL
);
INSERT INTO dbos.application_versions VALUES ('80dbfb39-8498-4b0a-8ede-453b070505cb', '1', 1798889618572, 1798889618572, 'expert-arena');
INSERT INTO dbos.dbos_migrations VALUES (142);
INSERT INTO dbos.operation_outputs VALUES ('66414a0b67561e861668db5-0-35fe6c6b', 1, 'Worker._launch.<locals>.attempt', 'null', NULL, NULL, 1798889618736, 1798889618763, 'portable_json', 'expert-arena', 1798889618765);
INSERT INTO dbos.operation_outputs VALUES ('66414a0b67561e861668db5-1-22b057b1', 1, 'Worker._launch.<locals>.attempt', 'null', NULL, NULL, 1798889618736, 1798889618782, 'portable_json', 'expert-arena', 1798889618784);
INSERT INTO dbos.operation_outputs VALUES ('66414a0b7e83a98b1668b59-0-24750614', 1, 'Worker._launch.<locals>.attempt', 'null', NULL, NULL, 1798889618813, 1798889618828, 'portable_json', 'expert-arena', 1798889618830);
INSERT INTO dbos.operation_outputs VALUES ('66414a0b9b08e2d77f3f619-0-7aeb8b2e', 1, 'Worker._launch.<locals>.attempt', 'null', NULL, NULL, 1798889618927, 1798889618941, 'portable_json', 'expert-arena', 1798889618942);
INSERT INTO dbos.queues VALUES ('cd4906d1-5ce6-4710-96e7-b41a83ffcc74', 'quick', NULL, 3, NULL, NULL, true, false, 0.1, 1798889618553, 1798889618618, 'expert-arena', NULL, NULL, NULL, NULL);
INSERT INTO dbos.queues VALUES ('2d90b057-6910-48a6-aefc-8ca43668c420', 'regular', NULL, 3, NULL, NULL, true, false, 0.2, 1798889618558, 1798889618623, 'expert-arena', NULL, NULL, NULL, NULL);
INSERT INTO dbos.queues VALUES ('6b77f4e6-a1eb-40d1-8fd9-8149de0d181c', 'long', NULL, 3, NULL, NULL, true, false, 0.5, 1798889618561, 1798889618624, 'expert-arena', NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_input VALUES ('66414a0b67561e861668db5-0-35fe6c6b', '{"namedArgs":{},"positionalArgs":["66414a0b67561e861668db5",0,"quick"]}', 1798889618716);
INSERT INTO dbos.workflow_input VALUES ('66414a0b67561e861668db5-1-22b057b1', '{"namedArgs":{},"positionalArgs":["66414a0b67561e861668db5",1,"quick"]}', 1798889618718);
INSERT INTO dbos.workflow_input VALUES ('66414a0b7e83a98b1668b59-0-24750614', '{"namedArgs":{},"positionalArgs":["66414a0b7e83a98b1668b59",0,"quick"]}', 1798889618801);
INSERT INTO dbos.workflow_input VALUES ('66414a0b9b08e2d77f3f619-0-7aeb8b2e', '{"namedArgs":{},"positionalArgs":["66414a0b9b08e2d77f3f619",0,"quick"]}', 1798889618918);
INSERT INTO dbos.workflow_input VALUES ('66414a0e3f3718e9db33329-0-c7bee35c', '{"namedArgs":{},"positionalArgs":["66414a0e3f3718e9db33329",0,"quick"]}', 1798889621695);
INSERT INTO dbos.workflow_output VALUES ('66414a0b67561e861668db5-0-35fe6c6b', 'null', NULL, 1798889618769);
INSERT INTO dbos.workflow_output VALUES ('66414a0b67561e861668db5-1-22b057b1', 'null', NULL, 1798889618786);
INSERT INTO dbos.workflow_output VALUES ('66414a0b7e83a98b1668b59-0-24750614', 'null', NULL, 1798889618833);
INSERT INTO dbos.workflow_output VALUES ('66414a0b9b08e2d77f3f619-0-7aeb8b2e', 'null', NULL, 1798889618944);
INSERT INTO dbos.workflow_status VALUES ('66414a0b67561e861668db5-0-35fe6c6b', 'SUCCESS', 'play_batch', NULL, NULL, NULL, NULL, NULL, NULL, 'vm-1158f8bc', 1798889618715, 1798889618769, '1', NULL, NULL, NULL, 1, 'quick', NULL, NULL, NULL, 1798889618729, NULL, 0, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798889618769, 'null', NULL, NULL, false, 'expert-arena', '6467b516-95a4-4dcb-81e1-0205f7dfe887', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('66414a0b67561e861668db5-1-22b057b1', 'SUCCESS', 'play_batch', NULL, NULL, NULL, NULL, NULL, NULL, 'vm-1158f8bc', 1798889618718, 1798889618786, '1', NULL, NULL, NULL, 1, 'quick', NULL, NULL, NULL, 1798889618729, NULL, 0, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798889618786, 'null', NULL, NULL, false, 'expert-arena', '7e3366df-f7e0-4c05-8378-4e08aca8b8c2', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('66414a0b7e83a98b1668b59-0-24750614', 'SUCCESS', 'play_batch', NULL, NULL, NULL, NULL, NULL, NULL, 'vm-1158f8bc', 1798889618801, 1798889618833, '1', NULL, NULL, NULL, 1, 'quick', NULL, NULL, NULL, 1798889618808, NULL, 0, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798889618833, 'null', NULL, NULL, false, 'expert-arena', '0359619f-713e-4410-af12-ccac79379454', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('66414a0b9b08e2d77f3f619-0-7aeb8b2e', 'SUCCESS', 'play_batch', NULL, NULL, NULL, NULL, NULL, NULL, 'vm-1158f8bc', 1798889618918, 1798889618944, '1', NULL, NULL, NULL, 1, 'quick', NULL, NULL, NULL, 1798889618923, NULL, 0, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798889618944, 'null', NULL, NULL, false, 'expert-arena', 'b1e08e1e-780c-447e-b6b1-ce4fdc6ff348', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('66414a0e3f3718e9db33329-0-c7bee35c', 'ENQUEUED', 'play_batch', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1798889621694, 1798889621694, '1', NULL, NULL, NULL, 0, 'quick', NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'expert-arena', '6daba8ed-41be-4491-bdb6-6ebe2e35f9de', NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.alembic_version VALUES ('0002');
INSERT INTO public.batches VALUES ('66414a0b67561e861668db5', 0, 0, 3, 0, 3, 0, 2, 480, 0, 'quick', 'done', '66414a0b67561e861668db5-0-35fe6c6b', 1, 0, 0);
INSERT INTO public.batches VALUES ('66414a0b67561e861668db5', 1, 3, 5, 0, 2, 0, 2, 320, 0, 'quick', 'done', '66414a0b67561e861668db5-1-22b057b1', 1, 0, 0);
INSERT INTO public.batches VALUES ('66414a0b7e83a98b1668b59', 0, 0, 1, 1, 2, 0, 2, 80, 0, 'quick', 'done', '66414a0b7e83a98b1668b59-0-24750614', 1, 0, 0);
INSERT INTO public.batches VALUES ('66414a0b9b08e2d77f3f619', 0, 0, 1, 1, 2, 0, 2, 80, 0, 'quick', 'done', '66414a0b9b08e2d77f3f619-0-7aeb8b2e', 1, 0, 0);
INSERT INTO public.batches VALUES ('66414a0e3f3718e9db33329', 0, 0, 2, 0, 2, 0, 10, 300, 0, 'quick', 'queued', '66414a0e3f3718e9db33329-0-c7bee35c', 0, 0, 0);
INSERT INTO public.boards VALUES ('e5bbbfada6010b5ffb94eda6', 0, '\x0128b52ffd60a300850600820e281b80a56d0336fabf57c623b1c80ac9dfff6360e5c20624a531850c06018218cc422cad7820a28e806d45669592dba399188a8b08e5297095c18c295b6f150abd3c78a443165bb3c05506775a8756ede2cd09ea765e7dcd04bdbd32d839517bb328f6838932dd2a709e1b6219d8d1d0e4a34b6d4a4bed278bd6db56bc795f0b56214167df8ec7e90d80fde495c1ce7dc837c8e9903d9d26ba19d855252f22578611003030cbf6d0b0460b611398851c2d03174a758a904da59d9338e06818a2cf4884e5d86aa1e2cb7c369536cf');
INSERT INTO public.boards VALUES ('e5bbbfada6010b5ffb94eda6', 1, '\x0128b52ffd60a3007d060082ce271a80a56d0336fabf57c623b1c80ac9dfff6360e5b2a8038da9603d0004319885585af140441d01db8acc2a25b7473331141711ca53e02a831953b6de1a147a79f048872cb66681ab0ceeb40eaddac59b0bd4edbcfa9a057a7b65b073a2f66651ec071365ba35e03c37c422d8d1d0e4a34b6d4a4bed278bd6db56bc795f0756a14067df8ec7e98d603f7965b0731ff20d723a644fa7896e04bbaae445e4ca1011003030cbf6d0b0460b611398851c2d03174a758a904da59d9338e06818a2cf4884e5d86aa1e2cb7c369536cf');
INSERT INTO public.boards VALUES ('e5bbbfada6010b5ffb94eda6', 2, '\x0128b52ffd60be028d0d00665d541e60b5d501d154e4de46d8717d2badabfe0882e0044b0d74a369000170c18948004c004d00e960ecef710a226d987afea51d9b6bff2e1b4146024bf2888d0d92f1f7380597c27a699f3f502fedbf7701d2b37a8ff388e4dd5ed8f6dc7681f27d8174cab37aa7ccb4b50d47240195a9b5cf0f60fe6e9b0baf0da0b01e91bcdb0353cf09c47bec29e7021b013be35949a46569e8b234f43d4ec185b7a88c2ceebce93dce2338a1de9b40a73d1f494c1ab2b5a8daa1013240f008b46b4b39a3b2d2410533e4506c190715bc9a63eda08257430e2a9277dbcbbc143602020a67ecc259718d9d831343aa31631d087206726715c9fb020db52f9d82a5d83aa878efca10ec5d1a2803008a92704251a8300e2ab8b9a4d8720a9dc49085103b0633c4adc321e838dc6ac8399a6303f5d2569cb8b40b6d600a03f5d23ea377dbd632cb19bddb03acf1acde2d9d87f352e9a0f7260425208002098ea47c53a4039d2100640077d12caa4340a9e8a8f3c9a280476ce903a43810753ad070f31b8af22835bb823487687cd2ee4c7c91a0a4ffcdd24a67cd9f695630d14788c01c4bb874c6d92113509443ba7df07539dad84414');
INSERT INTO public.chunks VALUES ('66414a0b67561e861668db5', 0, 360, '\x0128b52ffd602805dd0800940c5b5b302c3336305d2c5b5b22726f775f616374696f6e73222c227c7531222c5b312c34355d5d2c5b22636f6c756d6e726f775f657870657274355d5d0a007fffffffff7fffffffff00080044611c6b134afff100b5f6ffe7ffabfb7cfe029295961900551d01136082db3ad7a3bd7fe20000cccccc81f0274c8d02cadc4000220022222200220066666600aa00008080800880088800882200aaa2226600666eee66228a09201c00be0c83412e8af7bddf7f577dbdb7bf70fffbfdf22a1b753a000888aaaaaaaaeeee200002a0c02e980060e200c2001303cca1012806f09912040ce659f14eecda326d50eac00ca0d4b9008da01c01a44135d92e9816280ba05cb0007007545982620239715a12ad23887e8160a00f5b9501');
INSERT INTO public.chunks VALUES ('66414a0b7e83a98b1668b59', 0, 80, '\x0128b52ffd60fb0155160096eeaf4980da513a5eccd31ffb564d15fd2ba2a48a923695337b97ccfb342ffb7d5be38c06a3fa89058ab8c508fe792c3a24f2fb039721a3136f11c1e22f7264db643ed97fc8c815e4cb2adb01a0009e009d00173e195220cae65f11a5e08090e8be3504145275de5e25c4d0893d6ff7ea808e20dafc2f3faa5191ed1ea8e68b102c9b4fa608061f3f361f4c4ef04894cd171e68e2c1b4f956b8b480d8f3f63059136614d96eadb53ed55aeb9380344d530d28794b191f2e79979298906a5c944cd3a012256f19e3c325ef12d392928b8b92691a24440aa1e4156a72bae45da2a12483c905d20a1c4a372e8a9269504906a1683c361fec44988fc7e60fa1b44c60d8e11ec588cbad3a6f17aa387a9936bf4c022e5788365f0c1b1bd6b4f960b2746a5d6cf7547c6cb8d9f376316dfa346d7ed88a230e7e6cbe0f4b04d3ce765f46c049c2b4f957a2cc99aa3a6f1fee0ef8f076b87f0da3a8b4d8fc29690e237bdeee4b91c16a67bbffda1a1a60dafc2519c6160021d13de8747566dafc3128c8a64c9b0fecd96dc1b2f95e249a82fcd81c3f16f5a8f1d1945c59568d7f64e1f4a6d8f8412b3c02d8e0e52e26474a83aef1cd1005a794347e5990113cba1affd861c803abc61f5bc2035636be90c0110b8d977bd0a801128d973b1a296d2228697cb222000e478d5fd4e985a935fe9987243ea0c6373b82d0836bfc630f144f498d5fa4b2d04b6a7c321852147234fe1754da8bb2f9600c7c7e9836ff37842ba1c5e6ffb2c429e2b1f96152530002b5d65a6bdda93a75a7ea5c9864a7058d97fb18d5181d5d8d6f66a4e7c9aff18d4628086a8d3f6c0906ba1aff0cd107ac35be9088c684c6cb3dcd0ea22b378d9f86e6e546b1f1cb9834d5cac62f03912ae91abf68f401d235fe594f8cc8aff18dc0a7b66a7ca18272ab79b98b691168b1d5f8675c2fa08e1a1f28bc905bc3cbddac4610c4aff1c9e09405f8353eb167acd0d3f8c70314000318eb9606');
INSERT INTO public.chunks VALUES ('66414a0b9b08e2d77f3f619', 0, 80, '\x0128b52ffd20ad2d030064055b5b302c38305d2c5b5b22726f775f616374696f6e73222c227c7531222c5b312c31305d5d2c5b22636f6c756d6e726f775f6578706572745d5d0ae00108e100e00100004470008470c054008008abe00000e000e0000400e20e070500c1461eb62a03');
INSERT INTO public.contests VALUES ('e5bbbfada6010b5ffb94eda6', 'class', 'admin', '', NULL, NULL, 'null', 100, 0.5, NULL, NULL, false, 2731199336016316, 7004009681844356, '1974ae6ef509b869358eb93aa720af9c', 'live', NULL, NULL, NULL, 2, '2027-01-02 11:33:38.862465', '{"turns":40,"repetitions":2,"noise":0.1,"prob_end":null,"failure_action":null,"game_name":"chicken","game":{"kind":"matrix","actions":[["Swerve","Straight"],["Swerve","Straight"]],"payoffs":[[[0.0,0.0],[-1.0,1.0]],[[1.0,-1.0],[-10.0,-10.0]]]},"house":["tit-for-tat"]}');
INSERT INTO public.definitions VALUES ('game', 'roads', 1, 'roads', 'admin', 'shortest_path', '', '2027-01-02 11:33:38.635883', '{"kind":"shortest_path","edges":[["s","a"],["a","t"],["s","t"]],"source":"s","target":"t"}');
INSERT INTO public.definitions VALUES ('strategy', 'mine', 1, 'mine', 'admin', 'sea', '', '2027-01-02 11:33:38.669391', '{"kind":"sea","experts":["tft","random"]}');
INSERT INTO public.definitions VALUES ('strategy', 'mine', 2, 'mine', 'admin', 'hedge', '', '2027-01-02 11:33:38.683284', '{"kind":"hedge","experts":["tft","random"]}');
INSERT INTO public.documents VALUES ('66414a0b67561e861668db5', 'setup', '\x0128b52ffd606802450e00a6615d21404dab03f6e00c136a4be9b1d99af0095f7919e033ca4aae696baa33e330945e17530052005200e9c8950c844c06c2711cea3149de4299e7caf586e7197e1c883e5fd160abbb3ae32671477d9d2afc5a23fab0b0599a26cf6569589df13e403cc83c9391d437b6c7cf03f5c8af75eb65163e53827a64d8f49d23887b8c15e6f32c4bc3ea0db5e3f3dbdacdb5dcb868a2de8c326ded02f892826edd70998abda3ceaf75e3962c7b7eb9b9abaf53be73a847b80b5d98e7b3d64a864126c3e0c8958c94c950388e5c2b190a998cfc227ac16cebf21034e4f39cadc20f525cbd81e18e7a572c3fcfe028473d6e6bc7e7156e1d1bd8e7d7ea5e37dac086abb0062a5fa44d30bd7a37b610d1dee757611b21f15ccf7382ab2f74619e6fd68efc02006b1df918a8b3ddb8505908d73d84627915b6b179f931cc7baee7f98002025a4003cbcd09f02e02880005300420864d2f440821765003eb5441b980cfad431961db8846b9dc9cc042d956d81125cbaebe086c5e7c3e1d0067ab689a85c3146af98898066596f9333d0d77511d064680b08197a2de2a7fcc3c1c0732ebc3433578200c340e86af1ee239e6e0131123840fd263c1a38ff852cdae2e754eab4cb3903192c48c02');
INSERT INTO public.documents VALUES ('66414a0b67561e861668db5', 'layout', '\x0128b52ffd605f008d0700a692361f6067ab03c84af7dd7ba28a9d6f129f069945418d451113b8451245000cb91c2c002f002c0088627dc696960c63dbe614c5f95a38ba2193e15b4631c5576f5b89ef8d8af97e8b2896873893e126aa79910186f217327524236d192ce4b923ee43f61130c6624ef1777931d9582f6e9230d03724c3e6565c71957d6f13671c6cdb0546db84afaae8148e4e21afe8a0a383c8bc2a3a88a383f28acee1e81c3233191e876394e2ebd503be059c1900aaf94633192e6e192c9670be368b378d06fc90c9db1c53be3a718aa69eefa822e1b98310574c367891c970030600cac532b155bc2364669ca4d02c9181624601');
INSERT INTO public.documents VALUES ('66414a0b67561e861668db5', 'standings', '\x0128b52ffd60ed030d0e00b69d5520504bf320715d95fd20d506c204cbcd99d91733ddf669efb0035a1777668809034c004b004f0048428ea552af742ca458b14375d2eb680972244842adb88d8f413a7d78c05443edd665839834d697588eb1be5bd948e9cb9bd0acdb59e9a37379a52b982a15ebd617ef97db6dc23fb90e8a12c7620da54e50f2870bc50fc9edf4399bb89cdcce86279965e5763e6c58eec4542328b975c4bbf44402320b6b0d35b3869a996aa8b9a166d60ed48adbe911d27f75e1e01f647cb1bcb0d5022f2b0d38868171d828304ea239fecda1cd9f090f020222341c368cc3f8cb4a5d2ee311be047d71a934a01294b81bd2094accd491129438412941095948aba412c69a5add126a5e47232d69898040b500cba2f0f21063fd18ebc7583fc6fa31d68fb1bedb8729a123d0e585b76015b7fe70b1bceb9671fa502a2cb3e5f665a5cbedd61fc6e5f5591f621d56a08f3f8c870f9d0f9fe21db64e252050821194a9391fd4d9a45285389720eee740c1c11a19d0e400b986e8821800e69a22d96568803a264caa24c6ec4d68c4adca508ab7e2332d878d41cb4feceb335512314a35c990f20013f328c5f39bc847965824ca4d459017eef03f04512874071c7578f11e');
INSERT INTO public.documents VALUES ('66414a0b67561e861668db5', 'payoffs', '\x0128b52ffd20b1cd0200c4035b6e756c6c2c5b5b226d65616e73222c223c6638222c5b322c332c335d5d5d5d0acdccfe3f33ed3f00f87f9a99fb0840f87f6666666666e60440f87f0b004b38600b32de4ae60021186127c199c98065d00690b1003c01');
INSERT INTO public.documents VALUES ('66414a0b7e83a98b1668b59', 'setup', '\x0128b52ffd602a01fd0900f6d8421f60499c0300dda295c41ac52e8e663be4777d190429cde888100b14419680083b00350039006d51232b5c882b98f2586d8813c86792826d2d928ea7c3564a7c8c3988acf0c7a165e333140cc8d7d5d02780acd8d6ae7df3f419069015d359278acb2a78e6330a64650917935f9fd7c87b25d3faac463e924e539f61787d561767787d4e2ece70f2595d14c87a45dde7655373ac7e33cf736529415ef4993cd3a17e4867f38d91152e045bda1ce1db7c83702790b1ad5db8922b9ff32a9d19f94c42270a64cd2724d6f81ec61c44d6008651dc1380ac7ef5ddc945dea7f2cc330d3938fa1873d07812f2063f36598be67757818fa0604056e9d9a8a6c3c134852975b5218bc7d634cd67041100772b6a6e0b86d8ecd36e0e5aabb8a364dfc882c566fdc58e41b1b8d86450c2b2ccbf75cf9081ea2a4b3d4940929851');
INSERT INTO public.documents VALUES ('66414a0b7e83a98b1668b59', 'layout', '\x0128b52ffd20ea150500824c241c80a7cd01dd1dbfad152b6b1d616bf929219245712f8d31668a6a0a30009978871c60f11e8a0c2811d49787e40e0916ef098e3a81201431cb97899788c7140a1950c194f0fd60adb89d156703c8414997ef9b0c517c106b370c647d02c5ab1435d4beced80d3d0557be940e55bc2f0af7e5008bb7a92b5d4b7d1980c5cb8e98b47ce96dabc767f682793216ef0da39c6004006d948a84dc00a54a4454cc33');
INSERT INTO public.documents VALUES ('66414a0b7e83a98b1668b59', 'standings', '\x0128b52ffd6073003507008610321d70b5756840c56fa5678cce98b0e3d7ff5f9085db9419beaca03e7481052b00270028000f15425c1ca215d23887782ca102e1a74983922c2362694b4c93f091f62e59fea1bd34cbd2f01a4c02c3080ba56d2dd43adad326255fedbbab53d1da7b38c060e9da00fce5250367e5ebabedcadd351d6519470d6aa5cc6a9bdd5993a2a3c60b9418ad5ad7b5ab7dd46019df25cb6b0881c16b09f28734c76e0a00c76198a3e063545ca24124be24f184f7f00b8504393cad5d66849c55a95d474d179b5679b523b47855090031b38659c88b908225c85223deac2c81eb8501f3e946c33bf7');
INSERT INTO public.documents VALUES ('66414a0b7e83a98b1668b59', 'payoffs', '\x0128b52ffd20318901005b6e756c6c2c5b5b226d65616e73222c223c6638222c5b322c312c315d5d5d5d0aece09f08cd48e03f000000000000f87f');
INSERT INTO public.documents VALUES ('66414a0b9b08e2d77f3f619', 'setup', '\x0128b52ffd60e1004d090056d64020504bab0320c3d184d9483c46615f1ed1a01e3b33881984c64d523ec5cc36b307370038003600adcbd50f6e094fa8efa209bbd6083558c8284d91a7a230ac7ef01a1c38f89ee920f58dcdf133403db26bdd7adfc22712508f0c997e620507a522d141a958c9d04945a293d64ac6d049894e2a56327450a283d65aea11415c83be274bf646489ac22e787e15e02e147c2d843ecfd0608a22eafdf4d0d62ea0438a6e9d4d73dd78f5835b426cb88f619f5067d7ba7143f678be0136efd577517e62a947b80daabc67c3184301008cad6c0ec9382474300c0282948c8100f563372e4c163ed9528f7017875858dee4585e76efb9276b1a456158bda1767c7e5bbb2d6d630c00676cee3339c114921ff723b0480e4e0fc1fa5985c94a43c439bf99e13c90246614');
INSERT INTO public.documents VALUES ('66414a0b9b08e2d77f3f619', 'layout', '\x0128b52ffd607c008507009692351d70b56d03c822f065835133a2b0bffa9bda5a0110d4536bcd67e90777592c002e002c0006668c0cf071ad85a1bf66cc9aa2b4e316988afe1c336929c77da7265c3b88567d3ce39af115fd7192d80f1a573512c2544121ae1d477e2b1de8cd0e6127c0186a35e5c88b6b7443b9e62461de3100fdb1a65a352bec8e9b342398270b4271f31404e6295471374f81790a4271f324e64955457fc7d198a41c17f74d4054722d389e0b8e0d8200bb8acd2afa5b9a2aa83568c76d0ed834bbd6c270ad85293ab3b6d2113d7f50f4c70483f1e0b8bb79b220020700712480629661e67c81e0dc869a254e950b81629a01');
INSERT INTO public.documents VALUES ('66414a0b9b08e2d77f3f619', 'roster', '\x0128b52ffd208e9d030042881a1c80491d78ca7626e44aa26d596a7b918148083680c1889d2895fe4f01b66d1b60dbb60302a59442d2dda087dfa1d4a774aa31c0b3b50afd1c275a7cea921b299edfdbb28c1a747ca3ac26577234855412c441383e7569cb3c6dd9ef8ba72d3b9e2598fd21f8d433520a010037360505');
INSERT INTO public.documents VALUES ('66414a0b9b08e2d77f3f619', 'standings', '\x0128b52ffd604b019d08008691351e6025d601c3283ab0edd1b4767feba63000809b65a310a46e7b9004b902452c002d002b009321d0ba3430f92e4b23df273367fcbec0fc9d361556fa7d85f54c263955a97f8f0628bfc47b41c27902c3087c8c771a17a54ad8040c24549068f81e8d2da496589cd82a5a396e0537d4c7785fa0c08c552a834eab119ff718cb97dfe9014ee49bdea9540edf4e04e2f7489071c6245190a309c4679753697581f86cb3b618e2b3cd1c0a00c761ec5190f81488cfb246a4d52d3122966be6858a5daeb56a8e956acd1c52acad8159654c5bc0ef3452ca041600408bc81e3764152db27c5456017004b4040748c1019145079a70836f48641d05cd0265c9ce1812f12de983c852503a6bf267665601886906');
INSERT INTO public.documents VALUES ('66414a0b9b08e2d77f3f619', 'payoffs', '\x0128b52ffd206145020074035b6e756c6c2c5b5b226d65616e73222c223c6638222c5b322c322c325d5d5d5d0a00f87f00e6bf00e2f87fe2bfe6bf000000000000f87f060060c040e28a63401c38a7169001');
INSERT INTO public.documents VALUES ('66414a0e3f3718e9db33329', 'setup', '\x0128b52ffd60bc0075080056143a1e6067ab030846d90baf9198264526f465501574189244407ed3000260c8e5310033002f008a1c7d311b78027d1145b0636de86161d2981ecfd612465fbc070107dff39883be913976ac59ef5bf83c057a6498f41329ed3d17a5d431451e53a454c79c3ca690522a754c218f3929d531843c869052428fc7e1147d4f95ea86e7039e92a1cf1730d801b92c371c5dd1f69e6fd68eec8cdc04367a3f5dfa043a3bd68cd9b1ebf936f6d835888a12343dfa22ca4f24f40857d1004aa55c0af4b51b172216c2459c41b0bc88b5b179d9bde79e6a595a4b18bda1767c7e5b9b212c363db407d01d83661d0c00325334cdc2610a590d9147e146265c6885a573d523a655a65ac85839894ec41403');
INSERT INTO public.documents VALUES ('66414a0e3f3718e9db33329', 'layout', '\x0128b52ffd603000bd06006610311e7037d5018885e29754b24c4d2d09b24789aa3703c0ff8518b109a0211c11280029002700ac5973ae3dd9485d73f83a39cb3df9f1c4c16b6910557c3ea24e7d18c0e414acf335878d1c76c50647bf8104a9d5dcb3112f9a23f5622348029f6a9843d65454b15dbfd7484305cdfa38f4732d043387315a0aa94537590b21b51076d71ca6d492e39e9c7c81e703be8bceb3e13ac9fc602aa18ed752ec1700cc9b0b5e7388682aa196a13d79a1c88562cd611320d68627336b31528bb1c95a34b5147693390500ade22121b3e3248566891014330a');
INSERT INTO public.entries VALUES ('e5bbbfada6010b5ffb94eda6', 1, NULL, 1, 'tit-for-tat', 'titfortat', 'active', 0, NULL, NULL, NULL, NULL, '2027-01-02 11:33:38.865032', '{"name":"tit-for-tat","definition":{"adapt":false,"kind":"imitate","start":null}}');
INSERT INTO public.entries VALUES ('e5bbbfada6010b5ffb94eda6', 2, '31b67d4f16cdfc7f', 1, 'entry', 'entry', 'active', 0, NULL, 'd9f73225dc4dbe21a2699586802f5e15a8d86cfe7be4754d40739863458f3222', NULL, 'de4e66146522427aa3551b843d237119182bedf0dc63676ce50c243fc981b611', '2027-01-02 11:33:38.903105', '{"name":"entry","definition":{"experts":null,"k":null,"kind":"sea"}}');
INSERT INTO public.keys VALUES ('31b67d4f16cdfc7f', 'student', 'entrant', '4c9a05aa488783ef507cb4559d5d47358cf0d78967dca8f8e7e3be7ed69bd2f9', 'admin', '2027-01-02 11:33:38.882205', NULL, 0);
INSERT INTO public.keys VALUES ('admin', 'admin', 'admin', NULL, NULL, '2027-01-02 11:33:37.788463', NULL, 960);
INSERT INTO public.scores VALUES ('66414a0b67561e861668db5', 0, '\x0128b52ffd602509950e00269852365067db1c3033d35d55555555c390500cab89327695eee2e3e2a385de8b0cf0820572b7aaec21d3e018980ef4e23e67566b4cdf43560640003e004100f70db5c729a9f71ff7b07e141e66a12c4eca2e9dcc4a86a1484c86f5f3b04a9cb5bab1be3dda6aa27ce2b5db4b5593e5cd689f545e79a344ac0ed75669f9c40b7d9ba1f5ef35056444ce39e79c7310036a8a37d41e2bd2bea1f619515194f266b46768b55546cc7dc3bec25f7b9c32e2fdb757e29db24abc0b10689fb50a0d2fb8e10537dc300008213c00dd3a5debe0a0de19ff1a424754e3a5122968f2e0fd4899f4af218c3aeac6eb3b2c8ff72d355d7a23ccbdcc48bd86b0f1fa0ef978030404701cc7711c6608365558d7c562b024046c52a1c07a34b8a4057cc5870bf1b0604d882419b86e02a8712db0c480af06ab69a4880591345c93c824224960c89560315c2c4918811178c10b0e59a85164d68216a43c2a690e8083244d071208021ac921678c218a269860f24c5ecaf063c2c0b00653ad085413c04dd57e3f5dac3a6bda8d9bdb8341711f363606a6de7407adf140077e8b4acd01f2ed5d5cf3742b1e24ec09d8223dab7e5b949315307f1698919756d5f1fb3a1514e8768ed4435711c2caf62357fedfa1d9a12f20ec8855');
INSERT INTO public.scores VALUES ('66414a0b67561e861668db5', 1, '\x0128b52ffd60ef03950a0056d33e2e80a54d0733300333301727d81f1e3479cfdfbd7cfb93904ec1dedd186a089c7fdb2d9a3505a19af408830188890c32002f0031000a654971318cab235cf3ad097ad363ada2ac88a1ac9ae5d979560f7448639f4d558ff42db0c3f8fa353b582e7aca271dd2020b3b6c545484be06f64794533e9efaebf68a377686aff1fdd9236ef8a4e38b606087b2eaefc2cef051df2b8eb256096feb1cb3cc1eda1e2125be9fd4d3b199a91990a9b6ce1dda1ef112dfcf47946f6d23eee0388ee3ec9d8d7c17768edefc06aa49d200d0c840026b80a6d1e700d308d08344132d505555550203e79c2bb47c7a2e08c886fcb6ce15243322a6960105be6708c62920308399710e030d2637a31d6d348318412ddb259fcc64915d757643d48f7b3d2b65db7af7c6561908e065a390025b427c505076af5c5ca4b03d781e74373227f9c0ae0d39ac50985c79388766a923204c7929');
INSERT INTO public.scores VALUES ('66414a0b7e83a98b1668b59', 0, '\x0128b52ffd60b400e50800d20e3937506fd201803421aa9175c354ecde6ae0b362615de33cb77b1941a27dead6de305936dd00379e891f6a25238f0d8750066c175e3ef5d1a6ffff5fe0ff0f3d0ca80f40f5011b3a051d2c2807d3404433233d4c0b2f3025232e303b31c54880786095f54388cac03f91426d484a31bf03ecf43f292d099b494004c2a61e5a043274052275ebd635af628c31ab34543f5006ad9ddce618352a4915725e141bcb2b459db7cd31628cf1d5bcda685bde6f86aa57b1522575727616a7e989b639c6ab79356e5bde0fc3a3dbcd1cb139fbd5790a8d961538db795ce5aabc9014543fca8d56a303170060200cccc07430b3ec4b950608de99dd4a3f30184fb2a08499c5807cc0c0606030309e4d30ecf574976da11edc0bb602129966');
INSERT INTO public.scores VALUES ('66414a0b9b08e2d77f3f619', 0, '\x0128b52ffd605b005d0600e2ca252780a9e9333003d3aef8f08195f7a0ddf177d8ee37b4566286020e5e2218683c280b9fa8154aa4c98acc04241d3c93f4448899522619033463c123a3c123955412490066e6817e50c305c4eba6beca4cf0546341b14541e27ac568eeabcc8c32baacbe899eeb2183da35c3d08da6586b7030c7f82af3b2fa663dd7c307f7beab13bcce613307145d059c37b77ab572506fd1f0ade8111b1700c0016803dc0562808c3b33804600626004585ac90b9a804540c4006330309ecd2fecf5b4946da11edc0bb602129966');
INSERT INTO public.tournaments VALUES ('66414a0b67561e861668db5', 'admin', NULL, NULL, NULL, 'finished', NULL, '{"name":null,"game":"prisoners-dilemma","game_kind":"matrix","player_count":3,"opponent_count":null,"turns":40,"repetitions":2,"noise":0.0,"prob_end":null,"seed":1}', '1+427cb215b478b9aae14d87f716e5199d', 0.00033540800000000004, 800, 800, 0, 2, '2027-01-02 11:33:38.706183', '2027-01-02 11:33:38.779494');
INSERT INTO public.tournaments VALUES ('66414a0b7e83a98b1668b59', 'admin', NULL, NULL, NULL, 'finished', NULL, '{"name":null,"game":"roads","game_kind":"shortest_path","player_count":1,"opponent_count":1,"turns":40,"repetitions":2,"noise":0.0,"prob_end":null,"seed":1}', '1', 4.619e-06, 80, 80, 0, 1, '2027-01-02 11:33:38.796065', '2027-01-02 11:33:38.826056');
INSERT INTO public.tournaments VALUES ('66414a0b9b08e2d77f3f619', 'admin', 'e5bbbfada6010b5ffb94eda6', NULL, NULL, 'finished', NULL, '{"name":null,"game":"chicken","game_kind":"matrix","player_count":2,"opponent_count":null,"turns":40,"repetitions":2,"noise":0.1,"prob_end":null,"seed":2731199336016316}', '1', 1.992e-06, 80, 80, 0, 1, '2027-01-02 11:33:38.91413', '2027-01-02 11:33:38.939309');
INSERT INTO public.tournaments VALUES ('66414a0e3f3718e9db33329', 'admin', NULL, NULL, NULL, 'queued', NULL, '{"name":null,"game":"prisoners-dilemma","game_kind":"matrix","player_count":2,"opponent_count":null,"turns":10,"repetitions":10,"noise":0.0,"prob_end":null,"seed":1}', '1', 7.77e-06, 300, 0, 1, 1, '2027-01-02 11:33:41.684764', NULL);
ALTER TABLE ONLY dbos.application_versions
    ADD CONSTRAINT application_versions_pkey PRIMARY KEY (version_id);
ALTER TABLE ONLY dbos.application_versions
    ADD CONSTRAINT application_versions_version_name_key UNIQUE (version_name);
ALTER TABLE ONLY dbos.dbos_migrations
    ADD CONSTRAINT dbos_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY dbos.durable_object_state
    ADD CONSTRAINT durable_object_state_pkey PRIMARY KEY (application_name, object_name, object_id, key);
ALTER TABLE ONLY dbos.event_dispatch_kv
    ADD CONSTRAINT event_dispatch_kv_pkey PRIMARY KEY (service_name, workflow_fn_name, key);
ALTER TABLE ONLY dbos.external_objects
    ADD CONSTRAINT external_objects_pkey PRIMARY KEY (store_id, object_key);
ALTER TABLE ONLY dbos.notifications
    ADD CONSTRAINT notifications_pkey PRIMARY KEY (message_uuid);
ALTER TABLE ONLY dbos.operation_outputs
    ADD CONSTRAINT operation_outputs_pkey PRIMARY KEY (workflow_uuid, function_id);
ALTER TABLE ONLY dbos.queues
    ADD CONSTRAINT queues_name_key UNIQUE (name);
ALTER TABLE ONLY dbos.queues
    ADD CONSTRAINT queues_pkey PRIMARY KEY (queue_id);
ALTER TABLE ONLY dbos.streams
    ADD CONSTRAINT streams_pkey PRIMARY KEY (workflow_uuid, key, "offset");
ALTER TABLE ONLY dbos.workflow_events_history
    ADD CONSTRAINT workflow_events_history_pkey PRIMARY KEY (workflow_uuid, function_id, key);
ALTER TABLE ONLY dbos.workflow_events
    ADD CONSTRAINT workflow_events_pkey PRIMARY KEY (workflow_uuid, key);
ALTER TABLE ONLY dbos.workflow_input
    ADD CONSTRAINT workflow_input_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY dbos.workflow_output
    ADD CONSTRAINT workflow_output_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY dbos.workflow_schedules
    ADD CONSTRAINT workflow_schedules_pkey PRIMARY KEY (schedule_id);
ALTER TABLE ONLY dbos.workflow_schedules
    ADD CONSTRAINT workflow_schedules_schedule_name_key UNIQUE (schedule_name);
ALTER TABLE ONLY dbos.workflow_status
    ADD CONSTRAINT workflow_status_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.batches
    ADD CONSTRAINT pk_batches PRIMARY KEY (tournament_id, number);
ALTER TABLE ONLY public.boards
    ADD CONSTRAINT pk_boards PRIMARY KEY (contest_id, version);
ALTER TABLE ONLY public.chunks
    ADD CONSTRAINT pk_chunks PRIMARY KEY (tournament_id, batch, stop);
ALTER TABLE ONLY public.classmates
    ADD CONSTRAINT pk_classmates PRIMARY KEY (key_id);
ALTER TABLE ONLY public.contests
    ADD CONSTRAINT pk_contests PRIMARY KEY (id);
ALTER TABLE ONLY public.definitions
    ADD CONSTRAINT pk_definitions PRIMARY KEY (collection, name, version);
ALTER TABLE ONLY public.documents
    ADD CONSTRAINT pk_documents PRIMARY KEY (tournament_id, name);
ALTER TABLE ONLY public.entries
    ADD CONSTRAINT pk_entries PRIMARY KEY (contest_id, id);
ALTER TABLE ONLY public.keys
    ADD CONSTRAINT pk_keys PRIMARY KEY (id);
ALTER TABLE ONLY public.scores
    ADD CONSTRAINT pk_scores PRIMARY KEY (tournament_id, batch);
ALTER TABLE ONLY public.tournaments
    ADD CONSTRAINT pk_tournaments PRIMARY KEY (id);
ALTER TABLE ONLY public.workers
    ADD CONSTRAINT pk_workers PRIMARY KEY (id);
ALTER TABLE ONLY public.contests
    ADD CONSTRAINT uq_contests_name UNIQUE (name);
ALTER TABLE ONLY public.entries
    ADD CONSTRAINT uq_entries_contest_id_entrant_id_idempotency_key UNIQUE (contest_id, entrant_id, idempotency_key);
ALTER TABLE ONLY public.keys
    ADD CONSTRAINT uq_keys_digest UNIQUE (digest);
ALTER TABLE ONLY public.tournaments
    ADD CONSTRAINT uq_tournaments_owner_id_idempotency_key UNIQUE (owner_id, idempotency_key);
CREATE INDEX idx_application_versions_owner_timestamp ON dbos.application_versions USING btree (application_name, version_timestamp DESC);
CREATE INDEX idx_application_versions_timestamp ON dbos.application_versions USING btree (version_timestamp DESC);
CREATE INDEX idx_external_objects_store_created_at ON dbos.external_objects USING btree (store_id, created_at);
CREATE INDEX idx_operation_outputs_completed_at_function_name_v2 ON dbos.operation_outputs USING btree (completed_at_epoch_ms, function_name) INCLUDE (application_name);
CREATE INDEX idx_operation_outputs_retention ON dbos.operation_outputs USING btree (retention_timestamp);
CREATE INDEX idx_workflow_input_retention ON dbos.workflow_input USING btree (retention_timestamp);
CREATE INDEX idx_workflow_output_retention ON dbos.workflow_output USING btree (retention_timestamp);
CREATE INDEX idx_workflow_status_archive_pending ON dbos.workflow_status USING btree (application_name, completed_at, workflow_uuid) WHERE (archive_pending IS TRUE);
CREATE INDEX idx_workflow_status_attributes ON dbos.workflow_status USING gin (attributes) WHERE (attributes IS NOT NULL);
CREATE INDEX idx_workflow_status_completed_at ON dbos.workflow_status USING btree (completed_at) WHERE (completed_at IS NOT NULL);
CREATE INDEX idx_workflow_status_deadline_v2 ON dbos.workflow_status USING btree (workflow_deadline_epoch_ms) WHERE ((status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text, 'DELAYED'::text, 'SUSPENDED'::text])) AND (workflow_deadline_epoch_ms IS NOT NULL));
CREATE INDEX idx_workflow_status_delayed ON dbos.workflow_status USING btree (delay_until_epoch_ms) WHERE (status = 'DELAYED'::text);
CREATE INDEX idx_workflow_status_failed ON dbos.workflow_status USING btree (status, created_at) WHERE (status = ANY (ARRAY['ERROR'::text, 'CANCELLED'::text, 'MAX_RECOVERY_ATTEMPTS_EXCEEDED'::text]));
CREATE INDEX idx_workflow_status_forked_from ON dbos.workflow_status USING btree (forked_from) WHERE (forked_from IS NOT NULL);
CREATE INDEX idx_workflow_status_in_flight_v2 ON dbos.workflow_status USING btree (queue_name, status, priority, created_at) INCLUDE (application_name) WHERE (status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text]));
CREATE INDEX idx_workflow_status_object ON dbos.workflow_status USING btree (object_name, created_at) INCLUDE (application_name) WHERE (object_name IS NOT NULL);
CREATE INDEX idx_workflow_status_object_id ON dbos.workflow_status USING btree (object_id, created_at) INCLUDE (application_name) WHERE (object_id IS NOT NULL);
CREATE INDEX idx_workflow_status_parent_workflow_id ON dbos.workflow_status USING btree (parent_workflow_id) WHERE (parent_workflow_id IS NOT NULL);
CREATE INDEX idx_workflow_status_partition_dequeue_v3 ON dbos.workflow_status USING btree (queue_name, status, queue_partition_key, priority, created_at, workflow_uuid) INCLUDE (application_name) WHERE ((status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text])) AND (queue_partition_key IS NOT NULL));
CREATE INDEX idx_workflow_status_pending ON dbos.workflow_status USING btree (created_at) WHERE (status = 'PENDING'::text);
CREATE INDEX idx_workflow_status_rate_limited ON dbos.workflow_status USING btree (queue_name, started_at_epoch_ms) WHERE (rate_limited = true);
CREATE INDEX idx_workflow_status_schedule_name ON dbos.workflow_status USING btree (schedule_name) WHERE (schedule_name IS NOT NULL);
CREATE INDEX idx_workflow_status_started_at ON dbos.workflow_status USING btree (started_at_epoch_ms) WHERE (started_at_epoch_ms IS NOT NULL);
CREATE INDEX idx_workflow_status_suspended ON dbos.workflow_status USING btree (delay_until_epoch_ms) WHERE (status = 'SUSPENDED'::text);
CREATE INDEX idx_workflow_topic ON dbos.notifications USING btree (destination_uuid, topic);
CREATE UNIQUE INDEX uq_application_versions_owner_version ON dbos.application_versions USING btree (application_name, version_name) WHERE (application_name IS NOT NULL);
CREATE UNIQUE INDEX uq_application_versions_unclaimed_version ON dbos.application_versions USING btree (version_name) WHERE (application_name IS NULL);
CREATE UNIQUE INDEX uq_workflow_status_dedup_id ON dbos.workflow_status USING btree (queue_name, deduplication_id) WHERE (deduplication_id IS NOT NULL);
CREATE INDEX workflow_status_created_at_index ON dbos.workflow_status USING btree (created_at);
CREATE INDEX ix_batches_state_tournament_id_lane_number ON public.batches USING btree (state, tournament_id, lane, number);
CREATE INDEX ix_classmates_class_name ON public.classmates USING btree (class_name);
CREATE INDEX ix_contests_phase ON public.contests USING btree (phase);
CREATE INDEX ix_definitions_folded_name ON public.definitions USING btree (folded_name);
CREATE INDEX ix_entries_contest_id_status ON public.entries USING btree (contest_id, status);
CREATE INDEX ix_tournaments_contest_id ON public.tournaments USING btree (contest_id);
CREATE INDEX ix_tournaments_status_owner_id ON public.tournaments USING btree (status, owner_id);
CREATE TRIGGER dbos_notifications_trigger AFTER INSERT ON dbos.notifications FOR EACH ROW EXECUTE FUNCTION dbos.notifications_function();
ALTER TABLE ONLY dbos.notifications
    ADD CONSTRAINT notifications_destination_uuid_fkey FOREIGN KEY (destination_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.streams
    ADD CONSTRAINT streams_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.workflow_events_history
    ADD CONSTRAINT workflow_events_history_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.workflow_events
    ADD CONSTRAINT workflow_events_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY public.batches
    ADD CONSTRAINT fk_batches_tournament_id FOREIGN KEY (tournament_id) REFERENCES public.tournaments(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.boards
    ADD CONSTRAINT fk_boards_contest_id FOREIGN KEY (contest_id) REFERENCES public.contests(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.chunks
    ADD CONSTRAINT fk_chunks_tournament_id FOREIGN KEY (tournament_id, batch) REFERENCES public.batches(tournament_id, number) ON DELETE CASCADE;
ALTER TABLE ONLY public.classmates
    ADD CONSTRAINT fk_classmates_key_id FOREIGN KEY (key_id) REFERENCES public.keys(id);
ALTER TABLE ONLY public.contests
    ADD CONSTRAINT fk_contests_owner_id FOREIGN KEY (owner_id) REFERENCES public.keys(id);
ALTER TABLE ONLY public.definitions
    ADD CONSTRAINT fk_definitions_owner_id FOREIGN KEY (owner_id) REFERENCES public.keys(id);
ALTER TABLE ONLY public.documents
    ADD CONSTRAINT fk_documents_tournament_id FOREIGN KEY (tournament_id) REFERENCES public.tournaments(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.entries
    ADD CONSTRAINT fk_entries_contest_id FOREIGN KEY (contest_id) REFERENCES public.contests(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.entries
    ADD CONSTRAINT fk_entries_entrant_id FOREIGN KEY (entrant_id) REFERENCES public.keys(id);
ALTER TABLE ONLY public.keys
    ADD CONSTRAINT fk_keys_issuer_id FOREIGN KEY (issuer_id) REFERENCES public.keys(id);
ALTER TABLE ONLY public.scores
    ADD CONSTRAINT fk_scores_tournament_id FOREIGN KEY (tournament_id, batch) REFERENCES public.batches(tournament_id, number) ON DELETE CASCADE;
ALTER TABLE ONLY public.tournaments
    ADD CONSTRAINT fk_tournaments_owner_id FOREIGN KEY (owner_id) REFERENCES public.keys(id);
