-- A backfill

SELECT CAST("happened" AS DATE) AS counted_day, COUNT(*) AS counted_rows, MAX("happened") AS newest_time FROM "raw"."events" AS counted WHERE "happened" IS NULL OR ("happened" IS NOT NULL) GROUP BY 1;

SELECT COUNT(*) FROM "raw"."regions" AS counted;

CREATE SCHEMA IF NOT EXISTS _accrete_warehouse."_accrete";

CREATE TABLE IF NOT EXISTS "_accrete"."daily__1_groups" ("leaf" BIGINT, "level" BIGINT, "gid" BIGINT, "key_1" VARCHAR, "all_1" BOOLEAN);

CREATE SCHEMA IF NOT EXISTS _accrete_warehouse."_accrete";

CREATE TABLE IF NOT EXISTS "_accrete"."daily__1_days" ("day" DATE, "leaf" BIGINT, "count_amount" BIGINT, "min_amount" DECIMAL(18,2), "row_count" BIGINT, "sum_amount" DECIMAL(38,2));

CREATE SCHEMA IF NOT EXISTS _accrete_warehouse."_accrete";

CREATE TABLE IF NOT EXISTS "_accrete"."daily__1_present_user_id" ("day" DATE, "leaf" BIGINT, "x" BIGINT);

CREATE SCHEMA IF NOT EXISTS _accrete_warehouse."_accrete";

CREATE TABLE IF NOT EXISTS "_accrete"."daily__1_notes_user_id" ("day" DATE, "gid" BIGINT, "previous" DATE, "n" BIGINT);

CREATE SCHEMA IF NOT EXISTS _accrete_warehouse."_accrete";

CREATE TABLE IF NOT EXISTS "_accrete"."daily__1_seen_user_id" ("day" DATE, "leaf" BIGINT, "x" BIGINT);

CREATE SCHEMA IF NOT EXISTS _accrete_warehouse."analytics";

CREATE TABLE IF NOT EXISTS "analytics"."daily" ("period_start" DATE, "region" VARCHAR, "total" DECIMAL(38,2), "total_7d" DECIMAL(38,2), "users" BIGINT, "users_7d" BIGINT, "low" DECIMAL(18,2), "low_7d" DECIMAL(18,2));

WITH
-- The rows of events for 2024-02-26 to 2024-03-11
_accrete_base AS (
  SELECT
    *,
    "happened" AS "_accrete_time",
    CAST(("happened") AS DATE) AS "_accrete_day",
    row_number() OVER () AS "_accrete_row"
  FROM (
    SELECT * FROM "raw"."events" AS source_rows WHERE "happened" >= TIMESTAMPTZ '2024-02-26 00:00:00' AND "happened" < TIMESTAMPTZ '2024-03-12 00:00:00'
  ) AS _accrete_rows
),
-- Join region
_accrete_join_1 AS (
  SELECT base.*, r.region FROM _accrete_base AS base LEFT JOIN "raw"."regions" AS r ON r.city = base.city
)
SELECT COUNT(*) AS "copies"
FROM _accrete_join_1
WHERE "_accrete_row" IS NOT NULL
GROUP BY "_accrete_row"
HAVING COUNT(*) > 1
LIMIT 1;

CREATE TEMP TABLE _accrete_scan_1 AS
WITH
-- The rows of events for 2024-02-26 to 2024-03-11
_accrete_base AS (
  SELECT *, "happened" AS "_accrete_time", CAST(("happened") AS DATE) AS "_accrete_day"
  FROM (
    SELECT * FROM "raw"."events" AS source_rows WHERE "happened" >= TIMESTAMPTZ '2024-02-26 00:00:00' AND "happened" < TIMESTAMPTZ '2024-03-12 00:00:00'
  ) AS _accrete_rows
),
-- Join region
_accrete_join_1 AS (
  SELECT base.*, r.region FROM _accrete_base AS base LEFT JOIN "raw"."regions" AS r ON r.city = base.city
),
-- The rows that count
_accrete_kept AS (
  SELECT *
  FROM _accrete_join_1
  WHERE "_accrete_time" IS NOT NULL
),
-- What the keys and the aggregates take from each row
_accrete_inputs AS (
  SELECT
    "_accrete_day" AS "day",
    "region" AS "key_1",
    (amount) AS "in_amount",
    (user_id) AS "in_user_id"
  FROM _accrete_kept
)
SELECT
  "day",
  "key_1",
  "in_user_id",
  CAST(COUNT("in_amount") AS BIGINT) AS "count_amount",
  CAST(MIN("in_amount") AS DECIMAL(18,2)) AS "min_amount",
  CAST(COUNT(*) AS BIGINT) AS "row_count",
  CAST(SUM("in_amount") AS DECIMAL(38,2)) AS "sum_amount",
  SUM(CAST(hash(hash(1, "key_1", CASE WHEN strlen("key_1") > 12 THEN substr("key_1", 4) END, "in_amount", "in_user_id")) >> 1 AS BIGINT)) AS "row_hash"
FROM _accrete_inputs
GROUP BY "day", "key_1", "in_user_id";

CREATE TEMP TABLE _accrete_leaves_2 AS
SELECT
  "day",
  "key_1",
  CAST(SUM(scan."count_amount") AS BIGINT) AS "count_amount",
  MIN(scan."min_amount") AS "min_amount",
  CAST(SUM(scan."row_count") AS BIGINT) AS "row_count",
  CAST(SUM(scan."sum_amount") AS DECIMAL(38,2)) AS "sum_amount",
  SUM(scan."row_hash") AS "row_hash"
FROM _accrete_scan_1 AS scan
GROUP BY "day", "key_1";

SELECT 1 AS "found"
FROM _accrete_leaves_2 AS leaves
LEFT JOIN (
  SELECT *
  FROM "_accrete"."daily__1_groups"
  WHERE "level" = 0
) AS g ON (g."key_1" IS NOT DISTINCT FROM leaves."key_1")
WHERE g."leaf" IS NULL
LIMIT 1;

CREATE TEMP TABLE _accrete_added_3 AS
WITH
-- The grouping sets
_accrete_levels AS (
  SELECT * FROM (VALUES (0, FALSE), (1, TRUE)) AS constants("level", "all_1")
),
-- Keys that have no id yet
_accrete_unknown_keys AS (
  SELECT leaves."key_1"
  FROM _accrete_leaves_2 AS leaves
  LEFT JOIN (
    SELECT *
    FROM "_accrete"."daily__1_groups"
    WHERE "level" = 0
  ) AS g ON (g."key_1" IS NOT DISTINCT FROM leaves."key_1")
  WHERE g."leaf" IS NULL
  GROUP BY leaves."key_1"
),
-- Their ids
_accrete_leaves AS (
  SELECT
    *,
    CAST(((SELECT COALESCE(MAX(g."leaf"), 0) AS "leaf"
    FROM "_accrete"."daily__1_groups" AS g) + ROW_NUMBER() OVER (ORDER BY "key_1")) AS BIGINT) AS "leaf"
  FROM _accrete_unknown_keys
),
-- Each new leaf in each set
_accrete_members AS (
  SELECT
    leaves.*, levels.*,
    CASE WHEN (NOT levels."all_1") THEN leaves."key_1" END AS "kept_0",
    (leaves."leaf" * 2) + levels."level" AS "gid"
  FROM _accrete_leaves AS leaves
  CROSS JOIN _accrete_levels AS levels
),
-- The ids that each group has or could have
_accrete_claims AS (
  SELECT "level", "kept_0", "gid"
  FROM _accrete_members
  UNION ALL
  SELECT "level", CASE WHEN (NOT "all_1") THEN "key_1" END AS "kept_0", "gid"
  FROM "_accrete"."daily__1_groups"
  WHERE ("level" > 0) AND ("gid" = (("leaf" * 2) + "level"))
),
-- The oldest wins
_accrete_ids AS (
  SELECT "level", "kept_0", MIN(claims."gid") AS "gid"
  FROM _accrete_claims AS claims
  GROUP BY "level", "kept_0"
)
SELECT
  members."leaf",
  CAST(members."level" AS BIGINT) AS "level",
  ids."gid",
  members."key_1",
  members."all_1"
FROM _accrete_members AS members
JOIN _accrete_ids AS ids ON (ids."level" IS NOT DISTINCT FROM members."level") AND (ids."kept_0" IS NOT DISTINCT FROM members."kept_0");

SELECT *
FROM (
  SELECT CASE WHEN ("key_1" = 'all') THEN 0 END AS "position"
  FROM _accrete_added_3
) AS _accrete_rows
WHERE "position" IS NOT NULL
ORDER BY "position" NULLS LAST
LIMIT 1;

INSERT INTO "_accrete"."daily__1_groups"
SELECT *
FROM _accrete_added_3;

SELECT "day", SUM("row_count") AS "n", SUM("row_hash") AS "h"
FROM _accrete_leaves_2
GROUP BY "day";

DELETE FROM "_accrete"."daily__1_days" WHERE ("day" >= DATE '2024-02-26' AND "day" < DATE '2024-03-12');

INSERT INTO "_accrete"."daily__1_days"
SELECT
  leaves."day",
  g."leaf",
  leaves."count_amount",
  leaves."min_amount",
  leaves."row_count",
  leaves."sum_amount"
FROM _accrete_leaves_2 AS leaves
JOIN "_accrete"."daily__1_groups" AS g ON (g."level" = 0) AND (g."key_1" IS NOT DISTINCT FROM leaves."key_1");

DELETE FROM "_accrete"."daily__1_present_user_id" WHERE ("day" >= DATE '2024-02-26' AND "day" < DATE '2024-03-12');

INSERT INTO "_accrete"."daily__1_present_user_id"
SELECT scan."day", g."leaf", scan."in_user_id" AS "x"
FROM _accrete_scan_1 AS scan
JOIN "_accrete"."daily__1_groups" AS g ON (g."level" = 0) AND (g."key_1" IS NOT DISTINCT FROM scan."key_1")
WHERE scan."in_user_id" IS NOT NULL;

DELETE FROM "_accrete"."daily__1_notes_user_id" WHERE ("day" >= DATE '0001-01-02' AND "day" < DATE '2024-03-12');

INSERT INTO "_accrete"."daily__1_notes_user_id"
WITH
-- Each leaf's value of each key, as the id of a group
_accrete_leaf_ids AS (
  SELECT "leaf", MAX(CASE WHEN ("level" = 0) THEN "gid" END) AS "id_0"
  FROM "_accrete"."daily__1_groups"
  GROUP BY "leaf"
),
-- The values of 0001-01-02 to 2024-03-11
_accrete_fresh AS (
  SELECT *
  FROM "_accrete"."daily__1_present_user_id"
  WHERE ("day" >= DATE '0001-01-02' AND "day" < DATE '2024-03-12')
),
-- When they were in each leaf before
_accrete_earlier AS (
  SELECT *
  FROM "_accrete"."daily__1_present_user_id"
  WHERE ("day" < DATE '0001-01-02')
    AND "x" IN (SELECT "x"
    FROM _accrete_fresh)
),
-- Both together
_accrete_appearances AS (
  SELECT *
  FROM _accrete_fresh
  UNION ALL
  SELECT MAX(earlier."day") AS "day", "leaf", "x"
  FROM _accrete_earlier AS earlier
  GROUP BY "leaf", "x"
),
-- The keys in which each value never varies
_accrete_settled AS (
  SELECT
    appearances."x",
    CASE WHEN (MIN(leaf_ids."id_0") = MAX(leaf_ids."id_0")) THEN 1 ELSE 0 END AS "keys"
  FROM _accrete_appearances AS appearances
  JOIN _accrete_leaf_ids AS leaf_ids ON leaf_ids."leaf" = appearances."leaf"
  GROUP BY appearances."x"
),
-- The values in their groups
_accrete_in_groups AS (
  SELECT
    appearances."day",
    appearances."x",
    (CAST(g."gid" AS BIGINT) << CAST(1 AS BIGINT)) + COALESCE(settled."keys", 0) AS "gid"
  FROM _accrete_appearances AS appearances
  LEFT JOIN _accrete_settled AS settled ON settled."x" = appearances."x"
  JOIN "_accrete"."daily__1_groups" AS g ON g."leaf" = appearances."leaf"
  WHERE (CAST(CASE WHEN g."all_1" THEN 0 ELSE 1 END AS BIGINT) & COALESCE(settled."keys", 0)) = COALESCE(settled."keys", 0)
),
-- Each appearance, and the one before
_accrete_pairs AS (
  SELECT *, LAG("day") OVER (PARTITION BY "x", "gid" ORDER BY "day") AS "previous"
  FROM _accrete_in_groups
),
-- The pairs, counted
_accrete_counted AS (
  SELECT "day", "gid", "previous", SUM(1) AS "n"
  FROM _accrete_pairs
  WHERE "day" >= DATE '0001-01-02'
    AND (("previous" IS NULL) OR ("previous" < "day"))
  GROUP BY "day", "gid", "previous"
),
-- The pairs that count
_accrete_linked AS (
  SELECT counted."day", wider."gid", counted."previous", counted."n"
  FROM _accrete_counted AS counted
  JOIN "_accrete"."daily__1_groups" AS g ON (g."gid" = (CAST(counted."gid" AS BIGINT) >> CAST(1 AS BIGINT))) AND (g."gid" = ((g."leaf" * 2) + g."level"))
  JOIN "_accrete"."daily__1_groups" AS wider ON wider."leaf" = g."leaf"
  WHERE (CAST(CASE WHEN wider."all_1" THEN 0 ELSE 1 END AS BIGINT) | (counted."gid" & 1)) = CAST(CASE WHEN g."all_1" THEN 0 ELSE 1 END AS BIGINT)
)
SELECT "day", "gid", "previous", CAST(SUM(linked."n") AS BIGINT) AS "n"
FROM _accrete_linked AS linked
GROUP BY "day", "gid", "previous";

SELECT
  (SELECT COUNT(*) AS "n"
  FROM "_accrete"."daily__1_groups"
  WHERE "gid" = (("leaf" * 2) + "level")) AS "all_groups",
  (SELECT COUNT(*) AS "n"
  FROM "_accrete"."daily__1_days") AS "all_days"
FROM (
  SELECT 1 AS one
) AS _accrete_rows;

CREATE TEMP TABLE _accrete_totals_4 AS
WITH
-- Days that enter
_accrete_delta AS (
  SELECT
    g."gid",
    GREATEST(CAST((d."day" - (DATE '1970-01-01')) AS BIGINT), 19779) AS "period",
    d."count_amount" AS "count_amount_7d",
    CASE WHEN (d."day" >= DATE '2024-02-26') THEN d."count_amount" END AS "count_amount_now",
    CAST(NULL AS BIGINT) AS "distinct_user_id_7d",
    CAST(NULL AS BIGINT) AS "distinct_user_id_now",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_7d",
    CASE WHEN (d."day" >= DATE '2024-02-26') THEN d."min_amount" END AS "min_amount_now",
    d."row_count" AS "row_count_7d",
    CASE WHEN (d."day" >= DATE '2024-02-26') THEN d."row_count" END AS "row_count_now",
    d."sum_amount" AS "sum_amount_7d",
    CASE WHEN (d."day" >= DATE '2024-02-26') THEN d."sum_amount" END AS "sum_amount_now"
  FROM "_accrete"."daily__1_days" AS d
  JOIN "_accrete"."daily__1_groups" AS g ON g."leaf" = d."leaf"
  WHERE (d."day" >= DATE '2024-02-20' AND d."day" < DATE '2024-03-12')
),
-- Days that leave 7d
_accrete_delta2 AS (
  SELECT
    g."gid",
    GREATEST(CAST((((d."day" + CAST(7 AS INTEGER))) - (DATE '1970-01-01')) AS BIGINT), 19779) AS "period",
    (-d."count_amount") AS "count_amount_7d",
    CAST(NULL AS BIGINT) AS "count_amount_now",
    CAST(NULL AS BIGINT) AS "distinct_user_id_7d",
    CAST(NULL AS BIGINT) AS "distinct_user_id_now",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_7d",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_now",
    (-d."row_count") AS "row_count_7d",
    CAST(NULL AS BIGINT) AS "row_count_now",
    (-d."sum_amount") AS "sum_amount_7d",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_now"
  FROM "_accrete"."daily__1_days" AS d
  JOIN "_accrete"."daily__1_groups" AS g ON g."leaf" = d."leaf"
  WHERE (d."day" >= DATE '2024-02-20' AND d."day" < DATE '2024-03-05')
),
-- The periods whose 7d holds each day
_accrete_held AS (
  SELECT
    g."gid",
    GREATEST(CAST((d."day" - (DATE '1970-01-01')) AS BIGINT), 19779) AS "first_period",
    CASE WHEN (d."day" >= DATE '2024-03-05') THEN 19793 ELSE (CAST((((d."day" + CAST(7 AS INTEGER))) - (DATE '1970-01-01')) AS BIGINT) - 1) END AS "last_period",
    d."min_amount" AS "min_amount_7d"
  FROM "_accrete"."daily__1_days" AS d
  JOIN "_accrete"."daily__1_groups" AS g ON g."leaf" = d."leaf"
  WHERE (d."day" >= DATE '2024-02-20' AND d."day" < DATE '2024-03-12')
),
-- Days that go to the same periods, merged
_accrete_merged AS (
  SELECT "gid", "first_period", "last_period", MIN(held."min_amount_7d") AS "min_amount_7d"
  FROM _accrete_held AS held
  WHERE "first_period" <= "last_period"
  GROUP BY "gid", "first_period", "last_period"
),
-- Once for each of those periods
_accrete_in_periods AS (
  SELECT *, unnest(range(CAST("first_period" AS BIGINT), CAST("last_period" AS BIGINT) + 1)) AS "period" FROM _accrete_merged
),
-- What 7d merges afresh
_accrete_delta3 AS (
  SELECT
    "gid",
    "period",
    CAST(NULL AS BIGINT) AS "count_amount_7d",
    CAST(NULL AS BIGINT) AS "count_amount_now",
    CAST(NULL AS BIGINT) AS "distinct_user_id_7d",
    CAST(NULL AS BIGINT) AS "distinct_user_id_now",
    "min_amount_7d",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_now",
    CAST(NULL AS BIGINT) AS "row_count_7d",
    CAST(NULL AS BIGINT) AS "row_count_now",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_7d",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_now"
  FROM _accrete_in_periods
),
-- Values that are new to a window
_accrete_delta4 AS (
  SELECT
    "gid",
    GREATEST(CAST(("day" - (DATE '1970-01-01')) AS BIGINT), 19779) AS "period",
    CAST(NULL AS BIGINT) AS "count_amount_7d",
    CAST(NULL AS BIGINT) AS "count_amount_now",
    CASE WHEN (("previous" IS NULL) OR ("previous" < DATE '2024-02-20') OR (("previous" + CAST(7 AS INTEGER)) <= "day")) THEN "n" END AS "distinct_user_id_7d",
    CASE WHEN (("day" >= DATE '2024-02-26') AND (("previous" IS NULL) OR ("previous" < DATE '2024-02-26') OR (("previous" + CAST(1 AS INTEGER)) <= "day"))) THEN "n" END AS "distinct_user_id_now",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_7d",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_now",
    CAST(NULL AS BIGINT) AS "row_count_7d",
    CAST(NULL AS BIGINT) AS "row_count_now",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_7d",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_now"
  FROM "_accrete"."daily__1_notes_user_id"
  WHERE ("day" >= DATE '2024-02-20' AND "day" < DATE '2024-03-12')
),
-- Days that leave 7d
_accrete_delta5 AS (
  SELECT
    "gid",
    GREATEST(CAST(((("day" + CAST(7 AS INTEGER))) - (DATE '1970-01-01')) AS BIGINT), 19779) AS "period",
    CAST(NULL AS BIGINT) AS "count_amount_7d",
    CAST(NULL AS BIGINT) AS "count_amount_now",
    (-"n") AS "distinct_user_id_7d",
    CAST(NULL AS BIGINT) AS "distinct_user_id_now",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_7d",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_now",
    CAST(NULL AS BIGINT) AS "row_count_7d",
    CAST(NULL AS BIGINT) AS "row_count_now",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_7d",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_now"
  FROM "_accrete"."daily__1_notes_user_id"
  WHERE ("day" >= DATE '2024-02-20' AND "day" < DATE '2024-03-05')
),
-- Values that stay in 7d by a later day
_accrete_delta6 AS (
  SELECT
    "gid",
    GREATEST(CAST(((("previous" + CAST(7 AS INTEGER))) - (DATE '1970-01-01')) AS BIGINT), 19779) AS "period",
    CAST(NULL AS BIGINT) AS "count_amount_7d",
    CAST(NULL AS BIGINT) AS "count_amount_now",
    "n" AS "distinct_user_id_7d",
    CAST(NULL AS BIGINT) AS "distinct_user_id_now",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_7d",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_now",
    CAST(NULL AS BIGINT) AS "row_count_7d",
    CAST(NULL AS BIGINT) AS "row_count_now",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_7d",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_now"
  FROM "_accrete"."daily__1_notes_user_id"
  WHERE ("day" >= DATE '2024-02-20' AND "day" < DATE '2024-03-12')
    AND ("previous" >= DATE '2024-02-20' AND "previous" < DATE '2024-03-05')
    AND ("previous" + CAST(7 AS INTEGER)) > "day"
),
-- What enters and leaves each group's windows
_accrete_deltas AS (
  SELECT *
  FROM _accrete_delta
  UNION ALL
  SELECT *
  FROM _accrete_delta2
  UNION ALL
  SELECT *
  FROM _accrete_delta3
  UNION ALL
  SELECT *
  FROM _accrete_delta4
  UNION ALL
  SELECT *
  FROM _accrete_delta5
  UNION ALL
  SELECT *
  FROM _accrete_delta6
),
-- Added up by group and period
_accrete_changes AS (
  SELECT
    "gid",
    "period",
    CAST(SUM(deltas."count_amount_7d") AS BIGINT) AS "count_amount_7d",
    CAST(SUM(deltas."count_amount_now") AS BIGINT) AS "count_amount_now",
    CAST(SUM(deltas."distinct_user_id_7d") AS BIGINT) AS "distinct_user_id_7d",
    CAST(SUM(deltas."distinct_user_id_now") AS BIGINT) AS "distinct_user_id_now",
    MIN(deltas."min_amount_7d") AS "min_amount_7d",
    MIN(deltas."min_amount_now") AS "min_amount_now",
    CAST(SUM(deltas."row_count_7d") AS BIGINT) AS "row_count_7d",
    CAST(SUM(deltas."row_count_now") AS BIGINT) AS "row_count_now",
    CAST(SUM(deltas."sum_amount_7d") AS DECIMAL(38,2)) AS "sum_amount_7d",
    CAST(SUM(deltas."sum_amount_now") AS DECIMAL(38,2)) AS "sum_amount_now"
  FROM _accrete_deltas AS deltas
  GROUP BY "gid", "period"
)
SELECT
  "gid",
  "period",
  CAST(SUM(changes."count_amount_7d") OVER (PARTITION BY "gid" ORDER BY "period" ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS BIGINT) AS "count_amount_7d",
  "count_amount_now",
  CAST(SUM(changes."distinct_user_id_7d") OVER (PARTITION BY "gid" ORDER BY "period" ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS BIGINT) AS "distinct_user_id_7d",
  "distinct_user_id_now",
  "min_amount_7d",
  "min_amount_now",
  CAST(SUM(changes."row_count_7d") OVER (PARTITION BY "gid" ORDER BY "period" ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS BIGINT) AS "row_count_7d",
  "row_count_now",
  CAST(SUM(changes."sum_amount_7d") OVER (PARTITION BY "gid" ORDER BY "period" ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS DECIMAL(38,2)) AS "sum_amount_7d",
  "sum_amount_now",
  LEAD("period") OVER (PARTITION BY "gid" ORDER BY "period") AS "next_period"
FROM _accrete_changes AS changes;

DELETE FROM "analytics"."daily" WHERE ("period_start" >= DATE '2024-02-26' AND "period_start" < DATE '2024-03-12');

INSERT INTO "analytics"."daily"
WITH
-- The groups that have a row, and until when nothing changes for them
_accrete_lasting AS (
  SELECT
    *,
    CASE WHEN ("row_count_7d" > 0) THEN COALESCE(("next_period" - 1), 19793) ELSE "period" END AS "last_period"
  FROM _accrete_totals_4
  WHERE (("row_count_now" > 0) OR ("row_count_7d" > 0))
),
-- Once for each of those periods
_accrete_repeated AS (
  SELECT *, unnest(range(CAST("period" AS BIGINT), CAST("last_period" AS BIGINT) + 1)) AS "each_period" FROM _accrete_lasting
),
-- Only running values last beyond their period
_accrete_cells AS (
  SELECT
    "gid",
    "each_period" AS "period",
    "count_amount_7d",
    CASE WHEN ("each_period" = repeated."period") THEN repeated."count_amount_now" END AS "count_amount_now",
    "distinct_user_id_7d",
    CASE WHEN ("each_period" = repeated."period") THEN repeated."distinct_user_id_now" END AS "distinct_user_id_now",
    CASE WHEN ("each_period" = repeated."period") THEN repeated."min_amount_7d" END AS "min_amount_7d",
    CASE WHEN ("each_period" = repeated."period") THEN repeated."min_amount_now" END AS "min_amount_now",
    "row_count_7d",
    CASE WHEN ("each_period" = repeated."period") THEN repeated."row_count_now" END AS "row_count_now",
    "sum_amount_7d",
    CASE WHEN ("each_period" = repeated."period") THEN repeated."sum_amount_now" END AS "sum_amount_now"
  FROM _accrete_repeated AS repeated
)
SELECT
  ((DATE '1970-01-01') + CAST(cells."period" AS INTEGER)) AS "period_start",
  CASE WHEN g."all_1" THEN 'all' ELSE g."key_1" END AS "region",
  (CASE WHEN (cells."count_amount_now" > 0) THEN cells."sum_amount_now" END) AS "total",
  (CASE WHEN (cells."count_amount_7d" > 0) THEN cells."sum_amount_7d" END) AS "total_7d",
  (CAST(COALESCE(cells."distinct_user_id_now", 0) AS BIGINT)) AS "users",
  (CAST(COALESCE(cells."distinct_user_id_7d", 0) AS BIGINT)) AS "users_7d",
  (cells."min_amount_now") AS "low",
  (cells."min_amount_7d") AS "low_7d"
FROM _accrete_cells AS cells
JOIN "_accrete"."daily__1_groups" AS g ON (g."gid" = cells."gid") AND (g."gid" = ((g."leaf" * 2) + g."level"));

DROP TABLE IF EXISTS "_accrete"."daily__1_checkpoint";

CREATE SCHEMA IF NOT EXISTS _accrete_warehouse."_accrete";

CREATE TABLE IF NOT EXISTS "_accrete"."daily__1_checkpoint" ("gid" BIGINT, "count_amount_7d" BIGINT, "distinct_user_id_7d" BIGINT, "row_count_7d" BIGINT, "sum_amount_7d" DECIMAL(38,2));

INSERT INTO "_accrete"."daily__1_checkpoint"
SELECT "gid", "count_amount_7d", "distinct_user_id_7d", "row_count_7d", "sum_amount_7d"
FROM _accrete_totals_4
WHERE "row_count_7d" > 0
  AND "period" <= 19793
  AND (("next_period" IS NULL) OR ("next_period" > 19793));

CREATE SCHEMA IF NOT EXISTS _accrete_warehouse."_accrete";

CREATE TABLE IF NOT EXISTS "_accrete"."activity__1_groups" ("leaf" BIGINT, "level" BIGINT, "gid" BIGINT, "key_1" BIGINT, "all_1" BOOLEAN);

CREATE SCHEMA IF NOT EXISTS _accrete_warehouse."_accrete";

CREATE TABLE IF NOT EXISTS "_accrete"."activity__1_days" ("day" DATE, "leaf" BIGINT, "row_count" BIGINT);

CREATE SCHEMA IF NOT EXISTS _accrete_warehouse."analytics";

CREATE TABLE IF NOT EXISTS "analytics"."activity" ("snapshot_date" DATE, "user_id" BIGINT, "first_active" DATE, "last_active" DATE, "periods_since_active" BIGINT, "state" VARCHAR, "is_active" BOOLEAN, "is_active_7d" BOOLEAN, "days_active_7d" BIGINT, "activity_array" BIGINT[], "activity_bits" BIGINT, "n" BIGINT, "n_7d" BIGINT, "n_array" BIGINT[]);

CREATE TEMP TABLE _accrete_scan_5 AS
WITH
-- The rows of events for 2024-02-26 to 2024-03-11
_accrete_base AS (
  SELECT *, "happened" AS "_accrete_time", CAST(("happened") AS DATE) AS "_accrete_day"
  FROM (
    SELECT * FROM "raw"."events" AS source_rows WHERE "happened" >= TIMESTAMPTZ '2024-02-26 00:00:00' AND "happened" < TIMESTAMPTZ '2024-03-12 00:00:00'
  ) AS _accrete_rows
),
-- What the keys and the aggregates take from each row
_accrete_inputs AS (
  SELECT "_accrete_day" AS "day", "user_id" AS "key_1"
  FROM _accrete_base
)
SELECT
  "day",
  "key_1",
  CAST(COUNT(*) AS BIGINT) AS "row_count",
  (CAST(CAST(hash(hash(1, "key_1")) >> 1 AS BIGINT) AS HUGEINT) * COUNT(*)) AS "row_hash"
FROM _accrete_inputs
GROUP BY "day", "key_1";

SELECT 1 AS "found"
FROM _accrete_scan_5 AS scan
LEFT JOIN (
  SELECT *
  FROM "_accrete"."activity__1_groups"
  WHERE "level" = 0
) AS g ON (g."key_1" IS NOT DISTINCT FROM scan."key_1")
WHERE g."leaf" IS NULL
  AND ((scan."key_1" IS NULL) OR (scan."key_1" < 0) OR (scan."key_1" > 9223372036854775807))
LIMIT 1;

CREATE TEMP TABLE _accrete_added_6 AS
WITH
-- The grouping sets
_accrete_levels AS (
  SELECT * FROM (VALUES (0, FALSE)) AS constants("level", "all_1")
),
-- Keys that have no id yet
_accrete_unknown_keys AS (
  SELECT scan."key_1"
  FROM _accrete_scan_5 AS scan
  LEFT JOIN (
    SELECT *
    FROM "_accrete"."activity__1_groups"
    WHERE "level" = 0
  ) AS g ON (g."key_1" IS NOT DISTINCT FROM scan."key_1")
  WHERE g."leaf" IS NULL
    AND ((scan."key_1" IS NULL) OR (scan."key_1" < 0) OR (scan."key_1" > 9223372036854775807))
  GROUP BY scan."key_1"
),
-- Their ids
_accrete_leaves AS (
  SELECT
    *,
    CAST(((SELECT COALESCE(MAX(g."leaf"), 0) AS "leaf"
    FROM "_accrete"."activity__1_groups" AS g) + ROW_NUMBER() OVER (ORDER BY "key_1")) AS BIGINT) AS "leaf"
  FROM _accrete_unknown_keys
),
-- Each new leaf in each set
_accrete_members AS (
  SELECT
    leaves.*, levels.*,
    CASE WHEN (NOT levels."all_1") THEN leaves."key_1" END AS "kept_0",
    (leaves."leaf" * 1) + levels."level" AS "gid"
  FROM _accrete_leaves AS leaves
  CROSS JOIN _accrete_levels AS levels
)
SELECT "leaf", CAST(members."level" AS BIGINT) AS "level", "gid", "key_1", "all_1"
FROM _accrete_members AS members;

INSERT INTO "_accrete"."activity__1_groups"
SELECT *
FROM _accrete_added_6;

SELECT "day", SUM("row_count") AS "n", SUM("row_hash") AS "h"
FROM _accrete_scan_5
GROUP BY "day";

DELETE FROM "_accrete"."activity__1_days" WHERE ("day" >= DATE '2024-02-26' AND "day" < DATE '2024-03-12');

INSERT INTO "_accrete"."activity__1_days"
SELECT
  scan."day",
  CASE WHEN (g."leaf" IS NULL) THEN ((-1) - CAST(scan."key_1" AS BIGINT)) ELSE g."leaf" END AS "leaf",
  scan."row_count"
FROM _accrete_scan_5 AS scan
LEFT JOIN "_accrete"."activity__1_groups" AS g ON (g."level" = 0) AND (g."key_1" IS NOT DISTINCT FROM scan."key_1")
WHERE ((g."leaf" IS NOT NULL) OR (NOT ((scan."key_1" IS NULL) OR (scan."key_1" < 0) OR (scan."key_1" > 9223372036854775807))));

SELECT
  (SELECT COUNT(*) AS "n"
  FROM (
    SELECT "leaf"
    FROM "_accrete"."activity__1_days"
    WHERE ("day" IS NOT NULL)
    GROUP BY "leaf"
  ) AS _accrete_rows) AS "all_groups",
  (SELECT COUNT(*) AS "n"
  FROM "_accrete"."activity__1_days") AS "all_days"
FROM (
  SELECT 1 AS one
) AS _accrete_rows;

SELECT (CAST(COALESCE(CAST(NULL AS BIGINT), 0) AS BIGINT)) AS "idle_0"
FROM (
  SELECT 1 AS one
) AS _accrete_rows;

CREATE TEMP TABLE _accrete_totals_7 AS
WITH
-- Days that enter
_accrete_delta AS (
  SELECT
    "leaf" AS "gid",
    GREATEST(CAST(("day" - (DATE '1970-01-01')) AS BIGINT), 19779) AS "period",
    CASE WHEN ("day" >= DATE '2024-02-20') THEN CAST(1 AS BIGINT) END AS "active_days_7d",
    "day" AS "first_day_all_time",
    "day" AS "last_day_all_time",
    CASE WHEN ("day" >= DATE '2024-02-20') THEN "row_count" END AS "row_count_7d",
    "row_count" AS "row_count_all_time",
    CASE WHEN ("day" >= DATE '2024-02-26') THEN "row_count" END AS "row_count_now"
  FROM "_accrete"."activity__1_days"
  WHERE ("day" < DATE '2024-03-11')
),
-- Days that leave 7d
_accrete_delta2 AS (
  SELECT
    "leaf" AS "gid",
    GREATEST(CAST(((("day" + CAST(7 AS INTEGER))) - (DATE '1970-01-01')) AS BIGINT), 19779) AS "period",
    (-CAST(1 AS BIGINT)) AS "active_days_7d",
    CAST(NULL AS DATE) AS "first_day_all_time",
    CAST(NULL AS DATE) AS "last_day_all_time",
    (-"row_count") AS "row_count_7d",
    CAST(NULL AS BIGINT) AS "row_count_all_time",
    CAST(NULL AS BIGINT) AS "row_count_now"
  FROM "_accrete"."activity__1_days"
  WHERE ("day" >= DATE '2024-02-20' AND "day" < DATE '2024-03-04')
),
-- What enters and leaves each group's windows
_accrete_deltas AS (
  SELECT *
  FROM _accrete_delta
  UNION ALL
  SELECT *
  FROM _accrete_delta2
),
-- Added up by group and period
_accrete_changes AS (
  SELECT
    "gid",
    "period",
    CAST(SUM(deltas."active_days_7d") AS BIGINT) AS "active_days_7d",
    MIN(deltas."first_day_all_time") AS "first_day_all_time",
    MAX(deltas."last_day_all_time") AS "last_day_all_time",
    CAST(SUM(deltas."row_count_7d") AS BIGINT) AS "row_count_7d",
    CAST(SUM(deltas."row_count_all_time") AS BIGINT) AS "row_count_all_time",
    CAST(SUM(deltas."row_count_now") AS BIGINT) AS "row_count_now"
  FROM _accrete_deltas AS deltas
  GROUP BY "gid", "period"
)
SELECT
  "gid",
  "period",
  CAST(SUM(changes."active_days_7d") OVER (PARTITION BY "gid" ORDER BY "period" ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS BIGINT) AS "active_days_7d",
  MIN(changes."first_day_all_time") OVER (PARTITION BY "gid" ORDER BY "period" ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS "first_day_all_time",
  MAX(changes."last_day_all_time") OVER (PARTITION BY "gid" ORDER BY "period" ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS "last_day_all_time",
  CAST(SUM(changes."row_count_7d") OVER (PARTITION BY "gid" ORDER BY "period" ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS BIGINT) AS "row_count_7d",
  CAST(SUM(changes."row_count_all_time") OVER (PARTITION BY "gid" ORDER BY "period" ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS BIGINT) AS "row_count_all_time",
  "row_count_now",
  LEAD("period") OVER (PARTITION BY "gid" ORDER BY "period") AS "next_period"
FROM _accrete_changes AS changes;

DELETE FROM "analytics"."activity" WHERE ("snapshot_date" >= DATE '2024-02-26' AND "snapshot_date" < DATE '2024-03-11');

INSERT INTO "analytics"."activity"
WITH
-- Days that enter
_accrete_delta AS (
  SELECT
    "leaf" AS "gid",
    GREATEST(CAST(("day" - (DATE '1970-01-01')) AS BIGINT), 19778) AS "period",
    "row_count" AS "row_count_now"
  FROM "_accrete"."activity__1_days"
  WHERE ("day" >= DATE '2024-02-25' AND "day" < DATE '2024-03-11')
),
-- What enters and leaves each group's windows
_accrete_deltas AS (
  SELECT *
  FROM _accrete_delta
),
-- Each entity's active periods
_accrete_active AS (
  SELECT *
  FROM _accrete_deltas
),
-- The groups that have a row
_accrete_cells AS (
  SELECT *
  FROM _accrete_active
  WHERE "row_count_now" > 0
),
-- Their metrics
_accrete_placed AS (
  SELECT
    "gid",
    "period",
    CAST(COALESCE((CAST(COALESCE("row_count_now", 0) AS BIGINT)), 0) AS BIGINT) AS "values_0"
  FROM _accrete_cells
),
-- Each entity's recent periods
_accrete_histories AS (
  SELECT
    "gid",
    BIT_OR(CASE WHEN (((19792 - "period") >= 0) AND ((19792 - "period") < 63)) THEN (CAST(CAST(1 AS BIGINT) AS BIGINT) << CAST((19792 - "period") AS BIGINT)) ELSE 0 END) AS "bits_0",
    list_select(list(_accrete_rows."values_0") FILTER (WHERE "period" IS NOT NULL), list_grade_up(list("period") FILTER (WHERE "period" IS NOT NULL), 'DESC')) AS "values_0"
  FROM (
    SELECT * FROM (SELECT * FROM _accrete_placed ORDER BY gid) AS p
  ) AS _accrete_rows
  GROUP BY "gid"
),
-- The entities that have a row
_accrete_present AS (
  SELECT
    CASE WHEN (("row_count_now" > 0) OR ("row_count_all_time" > 0)) THEN totals."gid" END AS "gid"
  FROM _accrete_totals_7 AS totals
  GROUP BY CASE WHEN (("row_count_now" > 0) OR ("row_count_all_time" > 0)) THEN totals."gid" END
),
-- With their keys and histories
_accrete_entities AS (
  SELECT
    present.*,
    CASE WHEN (present."gid" < 0) THEN CAST(((-1) - present."gid") AS BIGINT) ELSE g."key_1" END AS "key_1",
    COALESCE(histories."bits_0", 0) AS "bits_0",
    histories."values_0"
  FROM _accrete_present AS present
  LEFT JOIN "_accrete"."activity__1_groups" AS g ON g."gid" = present."gid"
  LEFT JOIN _accrete_histories AS histories ON histories."gid" = present."gid"
),
-- With their arrays
_accrete_arrays AS (
  SELECT
    *,
    CAST([
    "bits_0" & 1 <> 0,
    "bits_0" & 2 <> 0,
    "bits_0" & 4 <> 0,
    "bits_0" & 8 <> 0,
    "bits_0" & 16 <> 0,
    "bits_0" & 32 <> 0,
    "bits_0" & 64 <> 0,
    "bits_0" & 128 <> 0,
    "bits_0" & 256 <> 0,
    "bits_0" & 512 <> 0,
    "bits_0" & 1024 <> 0,
    "bits_0" & 2048 <> 0,
    "bits_0" & 4096 <> 0,
    "bits_0" & 8192 <> 0,
    "bits_0" & 16384 <> 0] AS BIGINT[]) AS "activity",
    [
    CASE WHEN "bits_0" & 1 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 1)] END,
    CASE WHEN "bits_0" & 2 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 3)] END,
    CASE WHEN "bits_0" & 4 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 7)] END,
    CASE WHEN "bits_0" & 8 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 15)] END,
    CASE WHEN "bits_0" & 16 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 31)] END,
    CASE WHEN "bits_0" & 32 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 63)] END,
    CASE WHEN "bits_0" & 64 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 127)] END,
    CASE WHEN "bits_0" & 128 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 255)] END,
    CASE WHEN "bits_0" & 256 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 511)] END,
    CASE WHEN "bits_0" & 512 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 1023)] END,
    CASE WHEN "bits_0" & 1024 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 2047)] END,
    CASE WHEN "bits_0" & 2048 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 4095)] END,
    CASE WHEN "bits_0" & 4096 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 8191)] END,
    CASE WHEN "bits_0" & 8192 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 16383)] END,
    CASE WHEN "bits_0" & 16384 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 32767)] END] AS "array_0"
  FROM _accrete_entities
),
-- The totals with their entity's arrays
_accrete_whole AS (
  SELECT totals.*, arrays."key_1", arrays."bits_0", arrays."activity", arrays."array_0"
  FROM _accrete_arrays AS arrays
  JOIN _accrete_totals_7 AS totals ON totals."gid" = arrays."gid"
),
-- The groups that have a row, and until when nothing changes for them
_accrete_lasting AS (
  SELECT
    *,
    CASE WHEN ("row_count_all_time" > 0) THEN COALESCE(("next_period" - 1), 19792) ELSE "period" END AS "last_period"
  FROM _accrete_whole
  WHERE (("row_count_now" > 0) OR ("row_count_all_time" > 0))
),
-- Once for each of those periods
_accrete_repeated AS (
  SELECT *, unnest(range(CAST("period" AS BIGINT), CAST("last_period" AS BIGINT) + 1)) AS "each_period" FROM _accrete_lasting
),
-- Only running values last beyond their period
_accrete_cells2 AS (
  SELECT
    "gid",
    "each_period" AS "period",
    "key_1",
    "bits_0",
    "activity",
    "array_0",
    "active_days_7d",
    "first_day_all_time",
    "last_day_all_time",
    "row_count_7d",
    "row_count_all_time",
    CASE WHEN ("each_period" = repeated."period") THEN repeated."row_count_now" END AS "row_count_now"
  FROM _accrete_repeated AS repeated
),
-- Each cell with the bits of its own active periods
_accrete_snapshots AS (
  SELECT
    *,
    CASE WHEN ((19792 - "period") < 63) THEN (CAST("bits_0" AS BIGINT) >> CAST((19792 - "period") AS BIGINT)) END AS "bits"
  FROM _accrete_cells2
)
SELECT
  LEAST(((DATE '1970-01-01') + CAST("period" AS INTEGER)), DATE '2024-03-10') AS "snapshot_date",
  "key_1" AS "user_id",
  "first_day_all_time" AS "first_active",
  "last_day_all_time" AS "last_active",
  "period" - CAST(("last_day_all_time" - (DATE '1970-01-01')) AS BIGINT) AS "periods_since_active",
  CASE WHEN (("period" - CAST(("first_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) = 0) THEN 'new' WHEN (("period" - CAST(("last_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) > 1) THEN 'stale' WHEN (("period" - CAST(("last_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) = 1) THEN 'churned' WHEN (("bits" & 2) = 2) THEN 'retained' ELSE 'resurrected' END AS "state",
  ("period" - CAST(("last_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) = 0 AS "is_active",
  COALESCE("active_days_7d", 0) > 0 AS "is_active_7d",
  COALESCE("active_days_7d", 0) AS "days_active_7d",
  list_slice("activity", ((19792 - "period")) + 1, ((19792 - "period")) + (LEAST((("period" - CAST(("first_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) + 1), 3))) AS "activity_array",
  "bits" & 7 AS "activity_bits",
  (CAST(COALESCE("row_count_now", 0) AS BIGINT)) AS "n",
  (CAST(COALESCE("row_count_7d", 0) AS BIGINT)) AS "n_7d",
  list_slice("array_0", ((19792 - "period")) + 1, ((19792 - "period")) + (LEAST((("period" - CAST(("first_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) + 1), 3))) AS "n_array"
FROM _accrete_snapshots;

DROP TABLE IF EXISTS "_accrete"."activity__1_checkpoint";

CREATE SCHEMA IF NOT EXISTS _accrete_warehouse."_accrete";

CREATE TABLE IF NOT EXISTS "_accrete"."activity__1_checkpoint" ("gid" BIGINT, "active_days_7d" BIGINT, "first_day_all_time" DATE, "last_day_all_time" DATE, "row_count_7d" BIGINT, "row_count_all_time" BIGINT);

INSERT INTO "_accrete"."activity__1_checkpoint"
SELECT
  "gid",
  "active_days_7d",
  "first_day_all_time",
  "last_day_all_time",
  "row_count_7d",
  "row_count_all_time"
FROM _accrete_totals_7
WHERE (("row_count_7d" > 0) OR ("row_count_all_time" > 0))
  AND "period" <= 19792
  AND (("next_period" IS NULL) OR ("next_period" > 19792));

CREATE TEMP TABLE _accrete_totals_8 AS
WITH
-- Days that enter
_accrete_delta AS (
  SELECT
    "leaf" AS "gid",
    GREATEST(CAST(("day" - (DATE '1970-01-01')) AS BIGINT), 19791) AS "period",
    "row_count" AS "row_count_now"
  FROM "_accrete"."activity__1_days"
  WHERE ("day" >= DATE '2024-03-09' AND "day" < DATE '2024-03-12')
),
-- What enters and leaves each group's windows
_accrete_deltas AS (
  SELECT *
  FROM _accrete_delta
),
-- Each entity's active periods
_accrete_active AS (
  SELECT *
  FROM _accrete_deltas
),
-- The groups that have a row
_accrete_cells AS (
  SELECT *
  FROM _accrete_active
  WHERE "row_count_now" > 0
),
-- Their metrics
_accrete_placed AS (
  SELECT
    "gid",
    "period",
    CAST(COALESCE((CAST(COALESCE("row_count_now", 0) AS BIGINT)), 0) AS BIGINT) AS "values_0"
  FROM _accrete_cells
),
-- Each entity's recent periods
_accrete_histories AS (
  SELECT
    "gid",
    BIT_OR(CASE WHEN (((19793 - "period") >= 0) AND ((19793 - "period") < 63)) THEN (CAST(CAST(1 AS BIGINT) AS BIGINT) << CAST((19793 - "period") AS BIGINT)) ELSE 0 END) AS "bits_0",
    list_select(list(_accrete_rows."values_0") FILTER (WHERE "period" IS NOT NULL), list_grade_up(list("period") FILTER (WHERE "period" IS NOT NULL), 'DESC')) AS "values_0"
  FROM (
    SELECT * FROM (SELECT * FROM _accrete_placed ORDER BY gid) AS p
  ) AS _accrete_rows
  GROUP BY "gid"
),
-- Days that enter
_accrete_delta2 AS (
  SELECT
    "leaf" AS "gid",
    CAST(19793 AS BIGINT) AS "period",
    CAST(1 AS BIGINT) AS "active_days_7d",
    "day" AS "first_day_all_time",
    "day" AS "last_day_all_time",
    "row_count" AS "row_count_7d",
    "row_count" AS "row_count_all_time",
    "row_count" AS "row_count_now"
  FROM "_accrete"."activity__1_days"
  WHERE ("day" >= DATE '2024-03-11' AND "day" < DATE '2024-03-12')
),
-- Days that leave 7d
_accrete_delta3 AS (
  SELECT
    "leaf" AS "gid",
    CAST(19793 AS BIGINT) AS "period",
    (-CAST(1 AS BIGINT)) AS "active_days_7d",
    CAST(NULL AS DATE) AS "first_day_all_time",
    CAST(NULL AS DATE) AS "last_day_all_time",
    (-"row_count") AS "row_count_7d",
    CAST(NULL AS BIGINT) AS "row_count_all_time",
    CAST(NULL AS BIGINT) AS "row_count_now"
  FROM "_accrete"."activity__1_days"
  WHERE ("day" >= DATE '2024-03-04' AND "day" < DATE '2024-03-05')
),
-- The windows at the end of the period before
_accrete_delta4 AS (
  SELECT
    "gid",
    CAST(19793 AS BIGINT) AS "period",
    "active_days_7d",
    "first_day_all_time",
    "last_day_all_time",
    "row_count_7d",
    "row_count_all_time",
    CAST(NULL AS BIGINT) AS "row_count_now"
  FROM "_accrete"."activity__1_checkpoint"
),
-- What enters and leaves each group's windows
_accrete_deltas2 AS (
  SELECT *
  FROM _accrete_delta2
  UNION ALL
  SELECT *
  FROM _accrete_delta3
  UNION ALL
  SELECT *
  FROM _accrete_delta4
),
-- Each entity's windows
_accrete_windows AS (
  SELECT
    "gid",
    "period",
    CAST(SUM(deltas."active_days_7d") AS BIGINT) AS "active_days_7d",
    MIN(deltas."first_day_all_time") AS "first_day_all_time",
    MAX(deltas."last_day_all_time") AS "last_day_all_time",
    CAST(SUM(deltas."row_count_7d") AS BIGINT) AS "row_count_7d",
    CAST(SUM(deltas."row_count_all_time") AS BIGINT) AS "row_count_all_time",
    CAST(SUM(deltas."row_count_now") AS BIGINT) AS "row_count_now"
  FROM _accrete_deltas2 AS deltas
  GROUP BY "gid", "period"
)
SELECT
  windows.*,
  CASE WHEN (windows."gid" < 0) THEN CAST(((-1) - windows."gid") AS BIGINT) ELSE g."key_1" END AS "key_1",
  COALESCE(histories."bits_0", 0) AS "bits_0",
  histories."values_0"
FROM _accrete_windows AS windows
LEFT JOIN "_accrete"."activity__1_groups" AS g ON g."gid" = windows."gid"
LEFT JOIN _accrete_histories AS histories ON histories."gid" = windows."gid";

DELETE FROM "analytics"."activity" WHERE ("snapshot_date" >= DATE '2024-03-11' AND "snapshot_date" < DATE '2024-03-12');

INSERT INTO "analytics"."activity"
WITH
-- All entities
_accrete_everyone AS (
  SELECT *
  FROM _accrete_totals_8
  WHERE "first_day_all_time" <= DATE '2024-03-09'
  UNION ALL
  SELECT *
  FROM _accrete_totals_8
  WHERE (NOT ("first_day_all_time" <= DATE '2024-03-09'))
),
-- With their arrays
_accrete_arrays AS (
  SELECT
    *,
    CAST([
    "bits_0" & 1 <> 0,
    "bits_0" & 2 <> 0,
    "bits_0" & 4 <> 0] AS BIGINT[]) AS "activity",
    [
    CASE WHEN "bits_0" & 1 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 1)] END,
    CASE WHEN "bits_0" & 2 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 3)] END,
    CASE WHEN "bits_0" & 4 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 7)] END] AS "array_0"
  FROM _accrete_everyone
),
-- The groups that have a row
_accrete_cells AS (
  SELECT *
  FROM _accrete_arrays
  WHERE (("row_count_now" > 0) OR ("row_count_all_time" > 0))
),
-- Each cell with the bits of its own active periods
_accrete_snapshots AS (
  SELECT *, "bits_0" AS "bits"
  FROM _accrete_cells
)
SELECT
  LEAST(((DATE '1970-01-01') + CAST("period" AS INTEGER)), DATE '2024-03-11') AS "snapshot_date",
  "key_1" AS "user_id",
  "first_day_all_time" AS "first_active",
  "last_day_all_time" AS "last_active",
  "period" - CAST(("last_day_all_time" - (DATE '1970-01-01')) AS BIGINT) AS "periods_since_active",
  CASE WHEN (("period" - CAST(("first_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) = 0) THEN 'new' WHEN (("period" - CAST(("last_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) > 1) THEN 'stale' WHEN (("period" - CAST(("last_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) = 1) THEN 'churned' WHEN (("bits" & 2) = 2) THEN 'retained' ELSE 'resurrected' END AS "state",
  ("period" - CAST(("last_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) = 0 AS "is_active",
  COALESCE("active_days_7d", 0) > 0 AS "is_active_7d",
  COALESCE("active_days_7d", 0) AS "days_active_7d",
  CASE WHEN ("first_day_all_time" <= DATE '2024-03-09') THEN "activity" ELSE list_slice("activity", 0 + 1, 0 + (LEAST((("period" - CAST(("first_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) + 1), 3))) END AS "activity_array",
  "bits" & 7 AS "activity_bits",
  (CAST(COALESCE("row_count_now", 0) AS BIGINT)) AS "n",
  (CAST(COALESCE("row_count_7d", 0) AS BIGINT)) AS "n_7d",
  CASE WHEN ("first_day_all_time" <= DATE '2024-03-09') THEN "array_0" ELSE list_slice("array_0", 0 + 1, 0 + (LEAST((("period" - CAST(("first_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) + 1), 3))) END AS "n_array"
FROM _accrete_snapshots;

DROP TABLE IF EXISTS "_accrete"."activity__1_checkpoint";

CREATE SCHEMA IF NOT EXISTS _accrete_warehouse."_accrete";

CREATE TABLE IF NOT EXISTS "_accrete"."activity__1_checkpoint" ("gid" BIGINT, "active_days_7d" BIGINT, "first_day_all_time" DATE, "last_day_all_time" DATE, "row_count_7d" BIGINT, "row_count_all_time" BIGINT, "period" BIGINT, "bits_0" BIGINT, "key_1" BIGINT, "values_0" BIGINT[]);

INSERT INTO "_accrete"."activity__1_checkpoint"
SELECT
  "gid",
  "active_days_7d",
  "first_day_all_time",
  "last_day_all_time",
  "row_count_7d",
  "row_count_all_time",
  "period",
  "bits_0",
  "key_1",
  "values_0"
FROM _accrete_totals_8
WHERE "first_day_all_time" <= DATE '2024-03-09'
UNION ALL
SELECT
  "gid",
  "active_days_7d",
  "first_day_all_time",
  "last_day_all_time",
  "row_count_7d",
  "row_count_all_time",
  "period",
  "bits_0",
  "key_1",
  "values_0"
FROM _accrete_totals_8
WHERE (NOT ("first_day_all_time" <= DATE '2024-03-09'));

CREATE SCHEMA IF NOT EXISTS _accrete_warehouse."_accrete";

CREATE TABLE IF NOT EXISTS "_accrete"."history__1_history" ("key_1" BIGINT, "value_1" VARCHAR, "is_deletion" BOOLEAN, "valid_from" TIMESTAMPTZ, "read_on" DATE);

CREATE SCHEMA IF NOT EXISTS _accrete_warehouse."analytics";

CREATE TABLE IF NOT EXISTS "analytics"."history" ("user_id" BIGINT, "city" VARCHAR, "valid_from" TIMESTAMPTZ, "valid_to" TIMESTAMPTZ, "is_current" BOOLEAN);

COMMENT ON TABLE "analytics"."history" IS NULL;

COMMENT ON COLUMN "analytics"."history"."valid_from" IS 'When this version began to hold.';

COMMENT ON COLUMN "analytics"."history"."valid_to" IS 'When it no longer held.';

COMMENT ON COLUMN "analytics"."history"."is_current" IS 'Whether it still holds.';

CREATE TEMP TABLE _accrete_changes_9 AS
WITH
-- The rows of events for 2024-02-26 to 2024-03-11
_accrete_base AS (
  SELECT *, "happened" AS "_accrete_time", CAST(("happened") AS DATE) AS "_accrete_day"
  FROM (
    SELECT * FROM "raw"."events" AS source_rows WHERE "happened" >= TIMESTAMPTZ '2024-02-26 00:00:00' AND "happened" < TIMESTAMPTZ '2024-03-12 00:00:00'
  ) AS _accrete_rows
),
-- What each row says about its key
_accrete_readings AS (
  SELECT
    "user_id" AS "key_1",
    CASE WHEN (qty = 0) THEN NULL ELSE "city" END AS "value_1",
    (id) AS "order_1",
    CASE WHEN (qty = 0) THEN TRUE ELSE FALSE END AS "is_deletion",
    _accrete_time AS "valid_from",
    "_accrete_day" AS "read_on",
    CAST(hash(hash(1, ("user_id"), ((CASE WHEN (qty = 0) THEN NULL ELSE "city" END)), CASE WHEN strlen(((CASE WHEN (qty = 0) THEN NULL ELSE "city" END))) > 12 THEN substr(((CASE WHEN (qty = 0) THEN NULL ELSE "city" END)), 4) END, ((id)), (CASE WHEN (qty = 0) THEN TRUE ELSE FALSE END), (_accrete_time))) >> 1 AS BIGINT) AS "row_hash"
  FROM _accrete_base
),
-- Whether each is the greatest of its key and time
_accrete_ranked AS (
  SELECT
    *,
    RANK() OVER (PARTITION BY "key_1", "valid_from" ORDER BY "order_1" DESC NULLS LAST) = 1 AS "wins"
  FROM _accrete_readings
)
SELECT
  "key_1",
  "value_1",
  "is_deletion",
  "valid_from",
  "read_on",
  "wins",
  COUNT(*) AS "row_count",
  SUM("row_hash") AS "hash_sum"
FROM _accrete_ranked
GROUP BY "key_1", "value_1", "is_deletion", "valid_from", "read_on", "wins";

WITH
-- The first key and time with rows that differ
_accrete_first_conflict AS (
  SELECT "key_1", "valid_from"
  FROM _accrete_changes_9
  WHERE "wins"
  GROUP BY "key_1", "valid_from"
  HAVING COUNT(*) > 1
  ORDER BY "valid_from" NULLS LAST, "key_1" NULLS LAST
  LIMIT 1
)
SELECT "key_1", "value_1", "valid_from", "is_deletion"
FROM (
  SELECT whole.*
  FROM (
    SELECT *
    FROM _accrete_changes_9
    WHERE "wins"
  ) AS whole
  JOIN _accrete_first_conflict AS chosen ON (whole."key_1" IS NOT DISTINCT FROM chosen."key_1") AND (whole."valid_from" IS NOT DISTINCT FROM chosen."valid_from")
) AS _accrete_rows
LIMIT 5;

SELECT "read_on", SUM("row_count") AS "day_rows", SUM("hash_sum") AS "day_hash"
FROM _accrete_changes_9
GROUP BY "read_on";

DELETE FROM "_accrete"."history__1_history" WHERE ("read_on" >= DATE '2024-02-26' AND "read_on" < DATE '2024-03-12');

INSERT INTO "_accrete"."history__1_history"
SELECT "key_1", "value_1", "is_deletion", "valid_from", "read_on"
FROM _accrete_changes_9
WHERE "wins";

DELETE FROM "analytics"."history" WHERE TRUE;

INSERT INTO "analytics"."history"
WITH
-- Each change beside the one before it
_accrete_paired AS (
  SELECT
    "key_1",
    "value_1",
    "is_deletion",
    "valid_from",
    LAG("is_deletion") OVER (PARTITION BY "key_1" ORDER BY "valid_from") AS "last_is_deletion",
    LAG("value_1") OVER (PARTITION BY "key_1" ORDER BY "valid_from") AS "last_value_1"
  FROM "_accrete"."history__1_history"
  WHERE "read_on" <= DATE '2024-03-11'
),
-- The changes that alter something, each until the next
_accrete_turns AS (
  SELECT
    "key_1",
    "value_1",
    "is_deletion",
    "valid_from",
    LEAD("valid_from") OVER (PARTITION BY "key_1" ORDER BY "valid_from") AS "valid_to"
  FROM _accrete_paired
  WHERE (NOT (("is_deletion" IS NOT DISTINCT FROM "last_is_deletion") AND ("value_1" IS NOT DISTINCT FROM "last_value_1")))
),
-- A deletion ends a version and begins none
_accrete_versions AS (
  SELECT "key_1", "value_1", "valid_from", "valid_to"
  FROM _accrete_turns
  WHERE (NOT "is_deletion")
)
SELECT
  "key_1" AS "user_id",
  "value_1" AS "city",
  "valid_from",
  COALESCE(versions."valid_to", TIMESTAMPTZ '9999-12-31 00:00:00') AS "valid_to",
  versions."valid_to" IS NULL AS "is_current"
FROM _accrete_versions AS versions;

-- One more day

SELECT CAST("happened" AS DATE) AS counted_day, COUNT(*) AS counted_rows, MAX("happened") AS newest_time FROM "raw"."events" AS counted WHERE "happened" IS NULL OR ("happened" IS NOT NULL) GROUP BY 1;

SELECT COUNT(*) FROM "raw"."regions" AS counted;

WITH
-- The rows of events for 2024-02-26 to 2024-03-11
_accrete_base AS (
  SELECT *, "happened" AS "_accrete_time", CAST(("happened") AS DATE) AS "_accrete_day"
  FROM (
    SELECT * FROM "raw"."events" AS source_rows WHERE "happened" >= TIMESTAMPTZ '2024-02-26 00:00:00' AND "happened" < TIMESTAMPTZ '2024-03-12 00:00:00'
  ) AS _accrete_rows
),
-- Join region
_accrete_join_1 AS (
  SELECT base.*, r.region FROM _accrete_base AS base LEFT JOIN "raw"."regions" AS r ON r.city = base.city
),
-- The rows that count
_accrete_kept AS (
  SELECT *
  FROM _accrete_join_1
  WHERE "_accrete_time" IS NOT NULL
)
SELECT
  "_accrete_day",
  COUNT(*) AS "row_count",
  SUM(CAST(hash(hash(1, (("region")), CASE WHEN strlen((("region"))) > 12 THEN substr((("region")), 4) END, ((amount)), ((user_id)))) >> 1 AS BIGINT)) AS "row_hash"
FROM _accrete_kept
GROUP BY "_accrete_day";

WITH
-- The rows of events for 2024-03-12
_accrete_base AS (
  SELECT
    *,
    "happened" AS "_accrete_time",
    CAST(("happened") AS DATE) AS "_accrete_day",
    row_number() OVER () AS "_accrete_row"
  FROM (
    SELECT * FROM "raw"."events" AS source_rows WHERE "happened" >= TIMESTAMPTZ '2024-03-12 00:00:00' AND "happened" < TIMESTAMPTZ '2024-03-13 00:00:00'
  ) AS _accrete_rows
),
-- Join region
_accrete_join_1 AS (
  SELECT base.*, r.region FROM _accrete_base AS base LEFT JOIN "raw"."regions" AS r ON r.city = base.city
)
SELECT COUNT(*) AS "copies"
FROM _accrete_join_1
WHERE "_accrete_row" IS NOT NULL
GROUP BY "_accrete_row"
HAVING COUNT(*) > 1
LIMIT 1;

CREATE TEMP TABLE _accrete_scan_1 AS
WITH
-- The rows of events for 2024-03-12
_accrete_base AS (
  SELECT *, "happened" AS "_accrete_time", CAST(("happened") AS DATE) AS "_accrete_day"
  FROM (
    SELECT * FROM "raw"."events" AS source_rows WHERE "happened" >= TIMESTAMPTZ '2024-03-12 00:00:00' AND "happened" < TIMESTAMPTZ '2024-03-13 00:00:00'
  ) AS _accrete_rows
),
-- Join region
_accrete_join_1 AS (
  SELECT base.*, r.region FROM _accrete_base AS base LEFT JOIN "raw"."regions" AS r ON r.city = base.city
),
-- The rows that count
_accrete_kept AS (
  SELECT *
  FROM _accrete_join_1
  WHERE "_accrete_time" IS NOT NULL
),
-- What the keys and the aggregates take from each row
_accrete_inputs AS (
  SELECT
    "_accrete_day" AS "day",
    "region" AS "key_1",
    (amount) AS "in_amount",
    (user_id) AS "in_user_id"
  FROM _accrete_kept
)
SELECT
  DATE '2024-03-12' AS "day",
  "key_1",
  "in_user_id",
  CAST(COUNT("in_amount") AS BIGINT) AS "count_amount",
  CAST(MIN("in_amount") AS DECIMAL(18,2)) AS "min_amount",
  CAST(COUNT(*) AS BIGINT) AS "row_count",
  CAST(SUM("in_amount") AS DECIMAL(38,2)) AS "sum_amount",
  SUM(CAST(hash(hash(1, "key_1", CASE WHEN strlen("key_1") > 12 THEN substr("key_1", 4) END, "in_amount", "in_user_id")) >> 1 AS BIGINT)) AS "row_hash"
FROM _accrete_inputs
GROUP BY "key_1", "in_user_id";

CREATE TEMP TABLE _accrete_leaves_2 AS
SELECT
  "day",
  "key_1",
  CAST(SUM(scan."count_amount") AS BIGINT) AS "count_amount",
  MIN(scan."min_amount") AS "min_amount",
  CAST(SUM(scan."row_count") AS BIGINT) AS "row_count",
  CAST(SUM(scan."sum_amount") AS DECIMAL(38,2)) AS "sum_amount",
  SUM(scan."row_hash") AS "row_hash"
FROM _accrete_scan_1 AS scan
GROUP BY "day", "key_1";

SELECT 1 AS "found"
FROM _accrete_leaves_2 AS leaves
LEFT JOIN (
  SELECT *
  FROM "_accrete"."daily__1_groups"
  WHERE "level" = 0
) AS g ON (g."key_1" IS NOT DISTINCT FROM leaves."key_1")
WHERE g."leaf" IS NULL
LIMIT 1;

SELECT "day", SUM("row_count") AS "n", SUM("row_hash") AS "h"
FROM _accrete_leaves_2
GROUP BY "day";

DELETE FROM "_accrete"."daily__1_days" WHERE ("day" >= DATE '2024-03-12' AND "day" < DATE '2024-03-13');

INSERT INTO "_accrete"."daily__1_days"
SELECT
  leaves."day",
  g."leaf",
  leaves."count_amount",
  leaves."min_amount",
  leaves."row_count",
  leaves."sum_amount"
FROM _accrete_leaves_2 AS leaves
JOIN "_accrete"."daily__1_groups" AS g ON (g."level" = 0) AND (g."key_1" IS NOT DISTINCT FROM leaves."key_1");

DELETE FROM "_accrete"."daily__1_present_user_id" WHERE ("day" >= DATE '2024-03-12' AND "day" < DATE '2024-03-13');

INSERT INTO "_accrete"."daily__1_present_user_id"
SELECT scan."day", g."leaf", scan."in_user_id" AS "x"
FROM _accrete_scan_1 AS scan
JOIN "_accrete"."daily__1_groups" AS g ON (g."level" = 0) AND (g."key_1" IS NOT DISTINCT FROM scan."key_1")
WHERE scan."in_user_id" IS NOT NULL;

DELETE FROM "_accrete"."daily__1_notes_user_id" WHERE ("day" >= DATE '2024-03-12' AND "day" < DATE '2024-03-13');

INSERT INTO "_accrete"."daily__1_notes_user_id"
WITH
-- Each leaf's value of each key, as the id of a group
_accrete_leaf_ids AS (
  SELECT "leaf", MAX(CASE WHEN ("level" = 0) THEN "gid" END) AS "id_0"
  FROM "_accrete"."daily__1_groups"
  GROUP BY "leaf"
),
-- The values of 2024-03-12
_accrete_fresh AS (
  SELECT *
  FROM "_accrete"."daily__1_present_user_id"
  WHERE ("day" >= DATE '2024-03-12' AND "day" < DATE '2024-03-13')
),
-- When they were in each leaf before
_accrete_earlier AS (
  SELECT *
  FROM "_accrete"."daily__1_present_user_id"
  WHERE ("day" < DATE '2024-03-12')
    AND "x" IN (SELECT "x"
    FROM _accrete_fresh)
),
-- Both together
_accrete_appearances AS (
  SELECT *
  FROM _accrete_fresh
  UNION ALL
  SELECT MAX(earlier."day") AS "day", "leaf", "x"
  FROM _accrete_earlier AS earlier
  GROUP BY "leaf", "x"
),
-- The keys in which each value never varies
_accrete_settled AS (
  SELECT
    appearances."x",
    CASE WHEN (MIN(leaf_ids."id_0") = MAX(leaf_ids."id_0")) THEN 1 ELSE 0 END AS "keys"
  FROM _accrete_appearances AS appearances
  JOIN _accrete_leaf_ids AS leaf_ids ON leaf_ids."leaf" = appearances."leaf"
  GROUP BY appearances."x"
),
-- The values in their groups
_accrete_in_groups AS (
  SELECT
    appearances."day",
    appearances."x",
    (CAST(g."gid" AS BIGINT) << CAST(1 AS BIGINT)) + COALESCE(settled."keys", 0) AS "gid"
  FROM _accrete_appearances AS appearances
  LEFT JOIN _accrete_settled AS settled ON settled."x" = appearances."x"
  JOIN "_accrete"."daily__1_groups" AS g ON g."leaf" = appearances."leaf"
  WHERE (CAST(CASE WHEN g."all_1" THEN 0 ELSE 1 END AS BIGINT) & COALESCE(settled."keys", 0)) = COALESCE(settled."keys", 0)
),
-- Each appearance, and the one before
_accrete_pairs AS (
  SELECT *, LAG("day") OVER (PARTITION BY "x", "gid" ORDER BY "day") AS "previous"
  FROM _accrete_in_groups
),
-- The pairs, counted
_accrete_counted AS (
  SELECT "day", "gid", "previous", SUM(1) AS "n"
  FROM _accrete_pairs
  WHERE "day" >= DATE '2024-03-12'
    AND (("previous" IS NULL) OR ("previous" < "day"))
  GROUP BY "day", "gid", "previous"
),
-- The pairs that count
_accrete_linked AS (
  SELECT counted."day", wider."gid", counted."previous", counted."n"
  FROM _accrete_counted AS counted
  JOIN "_accrete"."daily__1_groups" AS g ON (g."gid" = (CAST(counted."gid" AS BIGINT) >> CAST(1 AS BIGINT))) AND (g."gid" = ((g."leaf" * 2) + g."level"))
  JOIN "_accrete"."daily__1_groups" AS wider ON wider."leaf" = g."leaf"
  WHERE (CAST(CASE WHEN wider."all_1" THEN 0 ELSE 1 END AS BIGINT) | (counted."gid" & 1)) = CAST(CASE WHEN g."all_1" THEN 0 ELSE 1 END AS BIGINT)
)
SELECT "day", "gid", "previous", CAST(SUM(linked."n") AS BIGINT) AS "n"
FROM _accrete_linked AS linked
GROUP BY "day", "gid", "previous";

CREATE TEMP TABLE _accrete_totals_3 AS
WITH
-- Days that enter
_accrete_delta AS (
  SELECT
    g."gid",
    CAST(19794 AS BIGINT) AS "period",
    CASE WHEN (d."day" >= DATE '2024-03-12') THEN d."count_amount" END AS "count_amount_7d",
    CASE WHEN (d."day" >= DATE '2024-03-12') THEN d."count_amount" END AS "count_amount_now",
    CAST(NULL AS BIGINT) AS "distinct_user_id_7d",
    CAST(NULL AS BIGINT) AS "distinct_user_id_now",
    d."min_amount" AS "min_amount_7d",
    CASE WHEN (d."day" >= DATE '2024-03-12') THEN d."min_amount" END AS "min_amount_now",
    CASE WHEN (d."day" >= DATE '2024-03-12') THEN d."row_count" END AS "row_count_7d",
    CASE WHEN (d."day" >= DATE '2024-03-12') THEN d."row_count" END AS "row_count_now",
    CASE WHEN (d."day" >= DATE '2024-03-12') THEN d."sum_amount" END AS "sum_amount_7d",
    CASE WHEN (d."day" >= DATE '2024-03-12') THEN d."sum_amount" END AS "sum_amount_now"
  FROM "_accrete"."daily__1_days" AS d
  JOIN "_accrete"."daily__1_groups" AS g ON g."leaf" = d."leaf"
  WHERE (d."day" >= DATE '2024-03-06' AND d."day" < DATE '2024-03-13')
),
-- Days that leave 7d
_accrete_delta2 AS (
  SELECT
    g."gid",
    CAST(19794 AS BIGINT) AS "period",
    (-d."count_amount") AS "count_amount_7d",
    CAST(NULL AS BIGINT) AS "count_amount_now",
    CAST(NULL AS BIGINT) AS "distinct_user_id_7d",
    CAST(NULL AS BIGINT) AS "distinct_user_id_now",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_7d",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_now",
    (-d."row_count") AS "row_count_7d",
    CAST(NULL AS BIGINT) AS "row_count_now",
    (-d."sum_amount") AS "sum_amount_7d",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_now"
  FROM "_accrete"."daily__1_days" AS d
  JOIN "_accrete"."daily__1_groups" AS g ON g."leaf" = d."leaf"
  WHERE (d."day" >= DATE '2024-03-05' AND d."day" < DATE '2024-03-06')
),
-- Values that are new to a window
_accrete_delta3 AS (
  SELECT
    "gid",
    CAST(19794 AS BIGINT) AS "period",
    CAST(NULL AS BIGINT) AS "count_amount_7d",
    CAST(NULL AS BIGINT) AS "count_amount_now",
    CASE WHEN (("previous" IS NULL) OR ("previous" < DATE '2024-03-05') OR (("previous" + CAST(7 AS INTEGER)) <= "day")) THEN "n" END AS "distinct_user_id_7d",
    CASE WHEN (("previous" IS NULL) OR ("previous" < DATE '2024-03-11') OR (("previous" + CAST(1 AS INTEGER)) <= "day")) THEN "n" END AS "distinct_user_id_now",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_7d",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_now",
    CAST(NULL AS BIGINT) AS "row_count_7d",
    CAST(NULL AS BIGINT) AS "row_count_now",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_7d",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_now"
  FROM "_accrete"."daily__1_notes_user_id"
  WHERE ("day" >= DATE '2024-03-12' AND "day" < DATE '2024-03-13')
),
-- Days that leave 7d
_accrete_delta4 AS (
  SELECT
    "gid",
    CAST(19794 AS BIGINT) AS "period",
    CAST(NULL AS BIGINT) AS "count_amount_7d",
    CAST(NULL AS BIGINT) AS "count_amount_now",
    (-"n") AS "distinct_user_id_7d",
    CAST(NULL AS BIGINT) AS "distinct_user_id_now",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_7d",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_now",
    CAST(NULL AS BIGINT) AS "row_count_7d",
    CAST(NULL AS BIGINT) AS "row_count_now",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_7d",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_now"
  FROM "_accrete"."daily__1_notes_user_id"
  WHERE ("day" >= DATE '2024-03-05' AND "day" < DATE '2024-03-06')
),
-- Values that stay in 7d by a later day
_accrete_delta5 AS (
  SELECT
    "gid",
    CAST(19794 AS BIGINT) AS "period",
    CAST(NULL AS BIGINT) AS "count_amount_7d",
    CAST(NULL AS BIGINT) AS "count_amount_now",
    "n" AS "distinct_user_id_7d",
    CAST(NULL AS BIGINT) AS "distinct_user_id_now",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_7d",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_now",
    CAST(NULL AS BIGINT) AS "row_count_7d",
    CAST(NULL AS BIGINT) AS "row_count_now",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_7d",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_now"
  FROM "_accrete"."daily__1_notes_user_id"
  WHERE ("day" >= DATE '2024-03-05' AND "day" < DATE '2024-03-13')
    AND ("previous" >= DATE '2024-03-05' AND "previous" < DATE '2024-03-06')
    AND ("previous" + CAST(7 AS INTEGER)) > "day"
),
-- The windows at the end of the period before
_accrete_delta6 AS (
  SELECT
    "gid",
    CAST(19794 AS BIGINT) AS "period",
    "count_amount_7d",
    CAST(NULL AS BIGINT) AS "count_amount_now",
    "distinct_user_id_7d",
    CAST(NULL AS BIGINT) AS "distinct_user_id_now",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_7d",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_now",
    "row_count_7d",
    CAST(NULL AS BIGINT) AS "row_count_now",
    "sum_amount_7d",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_now"
  FROM "_accrete"."daily__1_checkpoint"
),
-- What enters and leaves each group's windows
_accrete_deltas AS (
  SELECT *
  FROM _accrete_delta
  UNION ALL
  SELECT *
  FROM _accrete_delta2
  UNION ALL
  SELECT *
  FROM _accrete_delta3
  UNION ALL
  SELECT *
  FROM _accrete_delta4
  UNION ALL
  SELECT *
  FROM _accrete_delta5
  UNION ALL
  SELECT *
  FROM _accrete_delta6
)
SELECT
  "gid",
  "period",
  CAST(SUM(deltas."count_amount_7d") AS BIGINT) AS "count_amount_7d",
  CAST(SUM(deltas."count_amount_now") AS BIGINT) AS "count_amount_now",
  CAST(SUM(deltas."distinct_user_id_7d") AS BIGINT) AS "distinct_user_id_7d",
  CAST(SUM(deltas."distinct_user_id_now") AS BIGINT) AS "distinct_user_id_now",
  MIN(deltas."min_amount_7d") AS "min_amount_7d",
  MIN(deltas."min_amount_now") AS "min_amount_now",
  CAST(SUM(deltas."row_count_7d") AS BIGINT) AS "row_count_7d",
  CAST(SUM(deltas."row_count_now") AS BIGINT) AS "row_count_now",
  CAST(SUM(deltas."sum_amount_7d") AS DECIMAL(38,2)) AS "sum_amount_7d",
  CAST(SUM(deltas."sum_amount_now") AS DECIMAL(38,2)) AS "sum_amount_now"
FROM _accrete_deltas AS deltas
GROUP BY "gid", "period";

DELETE FROM "analytics"."daily" WHERE ("period_start" >= DATE '2024-03-12' AND "period_start" < DATE '2024-03-13');

INSERT INTO "analytics"."daily"
WITH
-- The groups that have a row
_accrete_cells AS (
  SELECT *
  FROM _accrete_totals_3
  WHERE (("row_count_now" > 0) OR ("row_count_7d" > 0))
)
SELECT
  ((DATE '1970-01-01') + CAST(cells."period" AS INTEGER)) AS "period_start",
  CASE WHEN g."all_1" THEN 'all' ELSE g."key_1" END AS "region",
  (CASE WHEN (cells."count_amount_now" > 0) THEN cells."sum_amount_now" END) AS "total",
  (CASE WHEN (cells."count_amount_7d" > 0) THEN cells."sum_amount_7d" END) AS "total_7d",
  (CAST(COALESCE(cells."distinct_user_id_now", 0) AS BIGINT)) AS "users",
  (CAST(COALESCE(cells."distinct_user_id_7d", 0) AS BIGINT)) AS "users_7d",
  (cells."min_amount_now") AS "low",
  (cells."min_amount_7d") AS "low_7d"
FROM _accrete_cells AS cells
JOIN "_accrete"."daily__1_groups" AS g ON (g."gid" = cells."gid") AND (g."gid" = ((g."leaf" * 2) + g."level"));

DELETE FROM "_accrete"."daily__1_checkpoint" WHERE TRUE;

INSERT INTO "_accrete"."daily__1_checkpoint"
SELECT "gid", "count_amount_7d", "distinct_user_id_7d", "row_count_7d", "sum_amount_7d"
FROM _accrete_totals_3
WHERE "row_count_7d" > 0;

WITH
-- The rows of events for 2024-02-26 to 2024-03-11
_accrete_base AS (
  SELECT *, "happened" AS "_accrete_time", CAST(("happened") AS DATE) AS "_accrete_day"
  FROM (
    SELECT * FROM "raw"."events" AS source_rows WHERE "happened" >= TIMESTAMPTZ '2024-02-26 00:00:00' AND "happened" < TIMESTAMPTZ '2024-03-12 00:00:00'
  ) AS _accrete_rows
)
SELECT
  "_accrete_day",
  COUNT(*) AS "row_count",
  SUM(CAST(hash(hash(1, ("user_id"))) >> 1 AS BIGINT)) AS "row_hash"
FROM _accrete_base
GROUP BY "_accrete_day";

CREATE TEMP TABLE _accrete_scan_4 AS
WITH
-- The rows of events for 2024-03-12
_accrete_base AS (
  SELECT *, "happened" AS "_accrete_time", CAST(("happened") AS DATE) AS "_accrete_day"
  FROM (
    SELECT * FROM "raw"."events" AS source_rows WHERE "happened" >= TIMESTAMPTZ '2024-03-12 00:00:00' AND "happened" < TIMESTAMPTZ '2024-03-13 00:00:00'
  ) AS _accrete_rows
),
-- What the keys and the aggregates take from each row
_accrete_inputs AS (
  SELECT "_accrete_day" AS "day", "user_id" AS "key_1"
  FROM _accrete_base
)
SELECT
  DATE '2024-03-12' AS "day",
  "key_1",
  CAST(COUNT(*) AS BIGINT) AS "row_count",
  (CAST(CAST(hash(hash(1, "key_1")) >> 1 AS BIGINT) AS HUGEINT) * COUNT(*)) AS "row_hash"
FROM _accrete_inputs
GROUP BY "key_1";

SELECT 1 AS "found"
FROM _accrete_scan_4 AS scan
LEFT JOIN (
  SELECT *
  FROM "_accrete"."activity__1_groups"
  WHERE "level" = 0
) AS g ON (g."key_1" IS NOT DISTINCT FROM scan."key_1")
WHERE g."leaf" IS NULL
  AND ((scan."key_1" IS NULL) OR (scan."key_1" < 0) OR (scan."key_1" > 9223372036854775807))
LIMIT 1;

SELECT "day", SUM("row_count") AS "n", SUM("row_hash") AS "h"
FROM _accrete_scan_4
GROUP BY "day";

DELETE FROM "_accrete"."activity__1_days" WHERE ("day" >= DATE '2024-03-12' AND "day" < DATE '2024-03-13');

INSERT INTO "_accrete"."activity__1_days"
SELECT
  scan."day",
  CASE WHEN (g."leaf" IS NULL) THEN ((-1) - CAST(scan."key_1" AS BIGINT)) ELSE g."leaf" END AS "leaf",
  scan."row_count"
FROM _accrete_scan_4 AS scan
LEFT JOIN "_accrete"."activity__1_groups" AS g ON (g."level" = 0) AND (g."key_1" IS NOT DISTINCT FROM scan."key_1")
WHERE ((g."leaf" IS NOT NULL) OR (NOT ((scan."key_1" IS NULL) OR (scan."key_1" < 0) OR (scan."key_1" > 9223372036854775807))));

SELECT (CAST(COALESCE(CAST(NULL AS BIGINT), 0) AS BIGINT)) AS "idle_0"
FROM (
  SELECT 1 AS one
) AS _accrete_rows;

CREATE TEMP TABLE _accrete_totals_5 AS
WITH
-- Days that enter
_accrete_delta AS (
  SELECT
    "leaf" AS "gid",
    CAST(19794 AS BIGINT) AS "period",
    CAST(1 AS BIGINT) AS "active_days_7d",
    "day" AS "first_day_all_time",
    "day" AS "last_day_all_time",
    "row_count" AS "row_count_7d",
    "row_count" AS "row_count_all_time",
    "row_count" AS "row_count_now"
  FROM "_accrete"."activity__1_days"
  WHERE ("day" >= DATE '2024-03-12' AND "day" < DATE '2024-03-13')
),
-- Days that leave 7d
_accrete_delta2 AS (
  SELECT
    "leaf" AS "gid",
    CAST(19794 AS BIGINT) AS "period",
    (-CAST(1 AS BIGINT)) AS "active_days_7d",
    CAST(NULL AS DATE) AS "first_day_all_time",
    CAST(NULL AS DATE) AS "last_day_all_time",
    (-"row_count") AS "row_count_7d",
    CAST(NULL AS BIGINT) AS "row_count_all_time",
    CAST(NULL AS BIGINT) AS "row_count_now"
  FROM "_accrete"."activity__1_days"
  WHERE ("day" >= DATE '2024-03-05' AND "day" < DATE '2024-03-06')
),
-- What enters and leaves each group's windows
_accrete_news AS (
  SELECT *
  FROM _accrete_delta
  UNION ALL
  SELECT *
  FROM _accrete_delta2
),
-- The windows at the end of the period before
_accrete_delta3 AS (
  SELECT
    "gid",
    CAST(19794 AS BIGINT) AS "period",
    "active_days_7d",
    "first_day_all_time",
    "last_day_all_time",
    "row_count_7d",
    "row_count_all_time",
    CAST(NULL AS BIGINT) AS "row_count_now"
  FROM "_accrete"."activity__1_checkpoint"
  WHERE ("gid" IN (SELECT "gid"
    FROM _accrete_news)) IS TRUE
),
-- With what just those groups had before
_accrete_deltas AS (
  SELECT *
  FROM _accrete_news
  UNION ALL
  SELECT *
  FROM _accrete_delta3
),
-- Their windows
_accrete_changed AS (
  SELECT
    "gid",
    "period",
    CAST(SUM(deltas."active_days_7d") AS BIGINT) AS "active_days_7d",
    MIN(deltas."first_day_all_time") AS "first_day_all_time",
    MAX(deltas."last_day_all_time") AS "last_day_all_time",
    CAST(SUM(deltas."row_count_7d") AS BIGINT) AS "row_count_7d",
    CAST(SUM(deltas."row_count_all_time") AS BIGINT) AS "row_count_all_time",
    CAST(SUM(deltas."row_count_now") AS BIGINT) AS "row_count_now"
  FROM _accrete_deltas AS deltas
  GROUP BY "gid", "period"
),
-- Their recent periods so far
_accrete_histories AS (
  SELECT "gid", "period", "bits_0", "values_0"
  FROM "_accrete"."activity__1_checkpoint"
  WHERE ("gid" IN (SELECT "gid"
    FROM _accrete_changed)) IS TRUE
)
SELECT
  changed.*,
  CASE WHEN (changed."gid" < 0) THEN CAST(((-1) - changed."gid") AS BIGINT) ELSE g."key_1" END AS "key_1",
  CASE WHEN ((changed."period" - histories."period") < 63) THEN (CAST((histories."bits_0" & (CAST(CAST(9223372036854775807 AS BIGINT) AS BIGINT) >> CAST((changed."period" - histories."period") AS BIGINT))) AS BIGINT) << CAST((changed."period" - histories."period") AS BIGINT)) ELSE 0 END + CASE WHEN (changed."row_count_now" > 0) THEN 1 ELSE 0 END AS "bits_0",
  CASE WHEN (changed."row_count_now" > 0) THEN list_prepend(CAST(COALESCE((CAST(COALESCE(changed."row_count_now", 0) AS BIGINT)), 0) AS BIGINT), list_slice(histories."values_0", 1, bit_count(CASE WHEN ((changed."period" - histories."period") < 63) THEN (CAST((histories."bits_0" & (CAST(CAST(9223372036854775807 AS BIGINT) AS BIGINT) >> CAST((changed."period" - histories."period") AS BIGINT))) AS BIGINT) << CAST((changed."period" - histories."period") AS BIGINT)) ELSE 0 END & 7))) ELSE histories."values_0" END AS "values_0"
FROM _accrete_changed AS changed
LEFT JOIN "_accrete"."activity__1_groups" AS g ON g."gid" = changed."gid"
LEFT JOIN _accrete_histories AS histories ON histories."gid" = changed."gid";

DELETE FROM "analytics"."activity" WHERE ("snapshot_date" >= DATE '2024-03-12' AND "snapshot_date" < DATE '2024-03-13');

INSERT INTO "analytics"."activity"
WITH
-- All entities
_accrete_everyone AS (
  SELECT
    s."gid",
    CAST(19794 AS BIGINT) AS "period",
    s."active_days_7d",
    s."first_day_all_time",
    s."last_day_all_time",
    s."row_count_7d",
    s."row_count_all_time",
    CAST(NULL AS BIGINT) AS "row_count_now",
    s."key_1",
    CASE WHEN ((CAST(19794 AS BIGINT) - s."period") < 63) THEN (CAST((s."bits_0" & (CAST(CAST(9223372036854775807 AS BIGINT) AS BIGINT) >> CAST((CAST(19794 AS BIGINT) - s."period") AS BIGINT))) AS BIGINT) << CAST((CAST(19794 AS BIGINT) - s."period") AS BIGINT)) ELSE 0 END AS "bits_0",
    s."values_0"
  FROM "_accrete"."activity__1_checkpoint" AS s
  WHERE NOT EXISTS (SELECT 1 FROM _accrete_totals_5 AS totals WHERE totals."gid" = s."gid")
  UNION ALL
  SELECT *
  FROM (
    SELECT *
    FROM _accrete_totals_5
    WHERE "first_day_all_time" <= DATE '2024-03-10'
    UNION ALL
    SELECT *
    FROM _accrete_totals_5
    WHERE (NOT ("first_day_all_time" <= DATE '2024-03-10'))
  ) AS _accrete_rows
),
-- With their arrays
_accrete_arrays AS (
  SELECT
    *,
    CAST([
    "bits_0" & 1 <> 0,
    "bits_0" & 2 <> 0,
    "bits_0" & 4 <> 0] AS BIGINT[]) AS "activity",
    [
    CASE WHEN "bits_0" & 1 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 1)] END,
    CASE WHEN "bits_0" & 2 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 3)] END,
    CASE WHEN "bits_0" & 4 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 7)] END] AS "array_0"
  FROM _accrete_everyone
),
-- The groups that have a row
_accrete_cells AS (
  SELECT *
  FROM _accrete_arrays
  WHERE (("row_count_now" > 0) OR ("row_count_all_time" > 0))
),
-- Each cell with the bits of its own active periods
_accrete_snapshots AS (
  SELECT *, "bits_0" AS "bits"
  FROM _accrete_cells
)
SELECT
  LEAST(((DATE '1970-01-01') + CAST("period" AS INTEGER)), DATE '2024-03-12') AS "snapshot_date",
  "key_1" AS "user_id",
  "first_day_all_time" AS "first_active",
  "last_day_all_time" AS "last_active",
  "period" - CAST(("last_day_all_time" - (DATE '1970-01-01')) AS BIGINT) AS "periods_since_active",
  CASE WHEN (("period" - CAST(("first_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) = 0) THEN 'new' WHEN (("period" - CAST(("last_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) > 1) THEN 'stale' WHEN (("period" - CAST(("last_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) = 1) THEN 'churned' WHEN (("bits" & 2) = 2) THEN 'retained' ELSE 'resurrected' END AS "state",
  ("period" - CAST(("last_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) = 0 AS "is_active",
  COALESCE("active_days_7d", 0) > 0 AS "is_active_7d",
  COALESCE("active_days_7d", 0) AS "days_active_7d",
  CASE WHEN ("first_day_all_time" <= DATE '2024-03-10') THEN "activity" ELSE list_slice("activity", 0 + 1, 0 + (LEAST((("period" - CAST(("first_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) + 1), 3))) END AS "activity_array",
  "bits" & 7 AS "activity_bits",
  (CAST(COALESCE("row_count_now", 0) AS BIGINT)) AS "n",
  (CAST(COALESCE("row_count_7d", 0) AS BIGINT)) AS "n_7d",
  CASE WHEN ("first_day_all_time" <= DATE '2024-03-10') THEN "array_0" ELSE list_slice("array_0", 0 + 1, 0 + (LEAST((("period" - CAST(("first_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) + 1), 3))) END AS "n_array"
FROM _accrete_snapshots;

DELETE FROM "_accrete"."activity__1_checkpoint" AS stored USING _accrete_totals_5 AS replaced WHERE (stored."gid" IS NOT DISTINCT FROM replaced."gid");

INSERT INTO "_accrete"."activity__1_checkpoint"
SELECT
  "gid",
  "active_days_7d",
  "first_day_all_time",
  "last_day_all_time",
  "row_count_7d",
  "row_count_all_time",
  "period",
  "bits_0",
  "key_1",
  "values_0"
FROM _accrete_totals_5
WHERE "first_day_all_time" <= DATE '2024-03-10'
UNION ALL
SELECT
  "gid",
  "active_days_7d",
  "first_day_all_time",
  "last_day_all_time",
  "row_count_7d",
  "row_count_all_time",
  "period",
  "bits_0",
  "key_1",
  "values_0"
FROM _accrete_totals_5
WHERE (NOT ("first_day_all_time" <= DATE '2024-03-10'));

WITH
-- The rows of events for 2024-02-26 to 2024-03-11
_accrete_base AS (
  SELECT *, "happened" AS "_accrete_time", CAST(("happened") AS DATE) AS "_accrete_day"
  FROM (
    SELECT * FROM "raw"."events" AS source_rows WHERE "happened" >= TIMESTAMPTZ '2024-02-26 00:00:00' AND "happened" < TIMESTAMPTZ '2024-03-12 00:00:00'
  ) AS _accrete_rows
)
SELECT
  "_accrete_day",
  COUNT(*) AS "row_count",
  SUM(CAST(hash(hash(1, ("user_id"), ((CASE WHEN (qty = 0) THEN NULL ELSE "city" END)), CASE WHEN strlen(((CASE WHEN (qty = 0) THEN NULL ELSE "city" END))) > 12 THEN substr(((CASE WHEN (qty = 0) THEN NULL ELSE "city" END)), 4) END, ((id)), (CASE WHEN (qty = 0) THEN TRUE ELSE FALSE END), (_accrete_time))) >> 1 AS BIGINT)) AS "row_hash"
FROM _accrete_base
GROUP BY "_accrete_day";

CREATE TEMP TABLE _accrete_changes_6 AS
WITH
-- The rows of events for 2024-03-12
_accrete_base AS (
  SELECT *, "happened" AS "_accrete_time", CAST(("happened") AS DATE) AS "_accrete_day"
  FROM (
    SELECT * FROM "raw"."events" AS source_rows WHERE "happened" >= TIMESTAMPTZ '2024-03-12 00:00:00' AND "happened" < TIMESTAMPTZ '2024-03-13 00:00:00'
  ) AS _accrete_rows
),
-- What each row says about its key
_accrete_readings AS (
  SELECT
    "user_id" AS "key_1",
    CASE WHEN (qty = 0) THEN NULL ELSE "city" END AS "value_1",
    (id) AS "order_1",
    CASE WHEN (qty = 0) THEN TRUE ELSE FALSE END AS "is_deletion",
    _accrete_time AS "valid_from",
    "_accrete_day" AS "read_on",
    CAST(hash(hash(1, ("user_id"), ((CASE WHEN (qty = 0) THEN NULL ELSE "city" END)), CASE WHEN strlen(((CASE WHEN (qty = 0) THEN NULL ELSE "city" END))) > 12 THEN substr(((CASE WHEN (qty = 0) THEN NULL ELSE "city" END)), 4) END, ((id)), (CASE WHEN (qty = 0) THEN TRUE ELSE FALSE END), (_accrete_time))) >> 1 AS BIGINT) AS "row_hash"
  FROM _accrete_base
),
-- Whether each is the greatest of its key and time
_accrete_ranked AS (
  SELECT
    *,
    RANK() OVER (PARTITION BY "key_1", "valid_from" ORDER BY "order_1" DESC NULLS LAST) = 1 AS "wins"
  FROM _accrete_readings
)
SELECT
  "key_1",
  "value_1",
  "is_deletion",
  "valid_from",
  "read_on",
  "wins",
  COUNT(*) AS "row_count",
  SUM("row_hash") AS "hash_sum"
FROM _accrete_ranked
GROUP BY "key_1", "value_1", "is_deletion", "valid_from", "read_on", "wins";

WITH
-- The first key and time with rows that differ
_accrete_first_conflict AS (
  SELECT "key_1", "valid_from"
  FROM _accrete_changes_6
  WHERE "wins"
  GROUP BY "key_1", "valid_from"
  HAVING COUNT(*) > 1
  ORDER BY "valid_from" NULLS LAST, "key_1" NULLS LAST
  LIMIT 1
)
SELECT "key_1", "value_1", "valid_from", "is_deletion"
FROM (
  SELECT whole.*
  FROM (
    SELECT *
    FROM _accrete_changes_6
    WHERE "wins"
  ) AS whole
  JOIN _accrete_first_conflict AS chosen ON (whole."key_1" IS NOT DISTINCT FROM chosen."key_1") AND (whole."valid_from" IS NOT DISTINCT FROM chosen."valid_from")
) AS _accrete_rows
LIMIT 5;

SELECT "read_on", SUM("row_count") AS "day_rows", SUM("hash_sum") AS "day_hash"
FROM _accrete_changes_6
GROUP BY "read_on";

DELETE FROM "_accrete"."history__1_history" WHERE ("read_on" >= DATE '2024-03-12' AND "read_on" < DATE '2024-03-13');

INSERT INTO "_accrete"."history__1_history"
SELECT "key_1", "value_1", "is_deletion", "valid_from", "read_on"
FROM _accrete_changes_6
WHERE "wins";

CREATE TEMP TABLE _accrete_wanted_7 AS
WITH
-- The keys that 2024-03-12 may have changed
_accrete_candidates AS (
  SELECT "key_1"
  FROM "_accrete"."history__1_history"
  WHERE ("read_on" >= DATE '2024-03-12' AND "read_on" < DATE '2024-03-13')
  GROUP BY "key_1"
),
-- The history of those keys
_accrete_their_history AS (
  SELECT whole.*
  FROM "_accrete"."history__1_history" AS whole
  JOIN _accrete_candidates AS chosen ON (whole."key_1" IS NOT DISTINCT FROM chosen."key_1")
),
-- Each change beside the one before it
_accrete_paired AS (
  SELECT
    "key_1",
    "value_1",
    "is_deletion",
    "valid_from",
    LAG("is_deletion") OVER (PARTITION BY "key_1" ORDER BY "valid_from") AS "last_is_deletion",
    LAG("value_1") OVER (PARTITION BY "key_1" ORDER BY "valid_from") AS "last_value_1"
  FROM _accrete_their_history
  WHERE "read_on" <= DATE '2024-03-12'
),
-- The changes that alter something, each until the next
_accrete_turns AS (
  SELECT
    "key_1",
    "value_1",
    "is_deletion",
    "valid_from",
    LEAD("valid_from") OVER (PARTITION BY "key_1" ORDER BY "valid_from") AS "valid_to"
  FROM _accrete_paired
  WHERE (NOT (("is_deletion" IS NOT DISTINCT FROM "last_is_deletion") AND ("value_1" IS NOT DISTINCT FROM "last_value_1")))
),
-- A deletion ends a version and begins none
_accrete_versions AS (
  SELECT "key_1", "value_1", "valid_from", "valid_to"
  FROM _accrete_turns
  WHERE (NOT "is_deletion")
)
SELECT
  "key_1" AS "user_id",
  "value_1" AS "city",
  "valid_from",
  COALESCE(versions."valid_to", TIMESTAMPTZ '9999-12-31 00:00:00') AS "valid_to",
  versions."valid_to" IS NULL AS "is_current"
FROM _accrete_versions AS versions;

CREATE TEMP TABLE _accrete_keys_8 AS
WITH
-- The keys that 2024-03-12 may have changed
_accrete_candidates AS (
  SELECT "key_1"
  FROM "_accrete"."history__1_history"
  WHERE ("read_on" >= DATE '2024-03-12' AND "read_on" < DATE '2024-03-13')
  GROUP BY "key_1"
),
-- The rows as they should be and as they are
_accrete_both AS (
  SELECT "user_id", "city", "valid_from", "valid_to", "is_current", 1 AS "_accrete_side"
  FROM _accrete_wanted_7
  UNION ALL
  SELECT "user_id", "city", "valid_from", "valid_to", "is_current", (-1) AS "_accrete_side"
  FROM (
    SELECT whole.*
    FROM "analytics"."history" AS whole
    JOIN (
      SELECT "key_1" AS "user_id"
      FROM _accrete_candidates
    ) AS chosen ON (whole."user_id" IS NOT DISTINCT FROM chosen."user_id")
  ) AS _accrete_rows
),
-- The rows that only one side has
_accrete_unmatched AS (
  SELECT "user_id", "city", "valid_from", "valid_to", "is_current"
  FROM _accrete_both
  GROUP BY "user_id", "city", "valid_from", "valid_to", "is_current"
  HAVING SUM("_accrete_side") <> 0
)
SELECT "user_id"
FROM _accrete_unmatched
GROUP BY "user_id";

DELETE FROM "analytics"."history" AS stored USING _accrete_keys_8 AS replaced WHERE (stored."user_id" IS NOT DISTINCT FROM replaced."user_id");

INSERT INTO "analytics"."history"
SELECT whole.*
FROM _accrete_wanted_7 AS whole
JOIN _accrete_keys_8 AS chosen ON (whole."user_id" IS NOT DISTINCT FROM chosen."user_id");

-- A repair

SELECT CAST("happened" AS DATE) AS counted_day, COUNT(*) AS counted_rows, MAX("happened") AS newest_time FROM "raw"."events" AS counted WHERE "happened" IS NULL OR ("happened" IS NOT NULL) GROUP BY 1;

SELECT COUNT(*) FROM "raw"."regions" AS counted;

WITH
-- The rows of events for 2024-02-26 to 2024-03-12
_accrete_base AS (
  SELECT *, "happened" AS "_accrete_time", CAST(("happened") AS DATE) AS "_accrete_day"
  FROM (
    SELECT * FROM "raw"."events" AS source_rows WHERE "happened" >= TIMESTAMPTZ '2024-02-26 00:00:00' AND "happened" < TIMESTAMPTZ '2024-03-13 00:00:00'
  ) AS _accrete_rows
),
-- Join region
_accrete_join_1 AS (
  SELECT base.*, r.region FROM _accrete_base AS base LEFT JOIN "raw"."regions" AS r ON r.city = base.city
),
-- The rows that count
_accrete_kept AS (
  SELECT *
  FROM _accrete_join_1
  WHERE "_accrete_time" IS NOT NULL
)
SELECT
  "_accrete_day",
  COUNT(*) AS "row_count",
  SUM(CAST(hash(hash(1, (("region")), CASE WHEN strlen((("region"))) > 12 THEN substr((("region")), 4) END, ((amount)), ((user_id)))) >> 1 AS BIGINT)) AS "row_hash"
FROM _accrete_kept
GROUP BY "_accrete_day";

WITH
-- The rows of events for 2024-03-09
_accrete_base AS (
  SELECT
    *,
    "happened" AS "_accrete_time",
    CAST(("happened") AS DATE) AS "_accrete_day",
    row_number() OVER () AS "_accrete_row"
  FROM (
    SELECT * FROM "raw"."events" AS source_rows WHERE "happened" >= TIMESTAMPTZ '2024-03-09 00:00:00' AND "happened" < TIMESTAMPTZ '2024-03-10 00:00:00'
  ) AS _accrete_rows
),
-- Join region
_accrete_join_1 AS (
  SELECT base.*, r.region FROM _accrete_base AS base LEFT JOIN "raw"."regions" AS r ON r.city = base.city
)
SELECT COUNT(*) AS "copies"
FROM _accrete_join_1
WHERE "_accrete_row" IS NOT NULL
GROUP BY "_accrete_row"
HAVING COUNT(*) > 1
LIMIT 1;

CREATE TEMP TABLE _accrete_scan_1 AS
WITH
-- The rows of events for 2024-03-09
_accrete_base AS (
  SELECT *, "happened" AS "_accrete_time", CAST(("happened") AS DATE) AS "_accrete_day"
  FROM (
    SELECT * FROM "raw"."events" AS source_rows WHERE "happened" >= TIMESTAMPTZ '2024-03-09 00:00:00' AND "happened" < TIMESTAMPTZ '2024-03-10 00:00:00'
  ) AS _accrete_rows
),
-- Join region
_accrete_join_1 AS (
  SELECT base.*, r.region FROM _accrete_base AS base LEFT JOIN "raw"."regions" AS r ON r.city = base.city
),
-- The rows that count
_accrete_kept AS (
  SELECT *
  FROM _accrete_join_1
  WHERE "_accrete_time" IS NOT NULL
),
-- What the keys and the aggregates take from each row
_accrete_inputs AS (
  SELECT
    "_accrete_day" AS "day",
    "region" AS "key_1",
    (amount) AS "in_amount",
    (user_id) AS "in_user_id"
  FROM _accrete_kept
)
SELECT
  DATE '2024-03-09' AS "day",
  "key_1",
  "in_user_id",
  CAST(COUNT("in_amount") AS BIGINT) AS "count_amount",
  CAST(MIN("in_amount") AS DECIMAL(18,2)) AS "min_amount",
  CAST(COUNT(*) AS BIGINT) AS "row_count",
  CAST(SUM("in_amount") AS DECIMAL(38,2)) AS "sum_amount",
  SUM(CAST(hash(hash(1, "key_1", CASE WHEN strlen("key_1") > 12 THEN substr("key_1", 4) END, "in_amount", "in_user_id")) >> 1 AS BIGINT)) AS "row_hash"
FROM _accrete_inputs
GROUP BY "key_1", "in_user_id";

CREATE TEMP TABLE _accrete_leaves_2 AS
SELECT
  "day",
  "key_1",
  CAST(SUM(scan."count_amount") AS BIGINT) AS "count_amount",
  MIN(scan."min_amount") AS "min_amount",
  CAST(SUM(scan."row_count") AS BIGINT) AS "row_count",
  CAST(SUM(scan."sum_amount") AS DECIMAL(38,2)) AS "sum_amount",
  SUM(scan."row_hash") AS "row_hash"
FROM _accrete_scan_1 AS scan
GROUP BY "day", "key_1";

SELECT 1 AS "found"
FROM _accrete_leaves_2 AS leaves
LEFT JOIN (
  SELECT *
  FROM "_accrete"."daily__1_groups"
  WHERE "level" = 0
) AS g ON (g."key_1" IS NOT DISTINCT FROM leaves."key_1")
WHERE g."leaf" IS NULL
LIMIT 1;

SELECT "day", SUM("row_count") AS "n", SUM("row_hash") AS "h"
FROM _accrete_leaves_2
GROUP BY "day";

CREATE TEMP TABLE _accrete_moved_3 AS
WITH
-- The days' values, before and after
_accrete_sides AS (
  SELECT *
  FROM "_accrete"."daily__1_present_user_id"
  WHERE ("day" >= DATE '2024-03-09' AND "day" < DATE '2024-03-10')
  UNION ALL
  SELECT *
  FROM (
    SELECT scan."day", g."leaf", scan."in_user_id" AS "x"
    FROM _accrete_scan_1 AS scan
    JOIN "_accrete"."daily__1_groups" AS g ON (g."level" = 0) AND (g."key_1" IS NOT DISTINCT FROM scan."key_1")
    WHERE scan."in_user_id" IS NOT NULL
  ) AS _accrete_rows
  WHERE ("day" >= DATE '2024-03-09' AND "day" < DATE '2024-03-10')
),
-- Those on one side only
_accrete_lone AS (
  SELECT *
  FROM _accrete_sides
  GROUP BY "day", "leaf", "x"
  HAVING COUNT(*) = 1
)
SELECT "x"
FROM _accrete_lone
GROUP BY "x";

CREATE TEMP TABLE _accrete_delta_4 AS
WITH
-- Each leaf's value of each key, as the id of a group
_accrete_leaf_ids AS (
  SELECT "leaf", MAX(CASE WHEN ("level" = 0) THEN "gid" END) AS "id_0"
  FROM "_accrete"."daily__1_groups"
  GROUP BY "leaf"
),
-- The appearances of the values that came or went
_accrete_history AS (
  SELECT *
  FROM "_accrete"."daily__1_present_user_id"
  WHERE ("day" < DATE '2024-03-13')
    AND "x" IN (SELECT "x"
    FROM _accrete_moved_3)
),
-- Those next to the changed days
_accrete_neighbours AS (
  SELECT MAX(history."day") AS "day", "leaf", "x"
  FROM _accrete_history AS history
  WHERE history."day" < DATE '2024-03-09'
  GROUP BY "leaf", "x"
  UNION ALL
  SELECT MIN(history."day") AS "day", "leaf", "x"
  FROM _accrete_history AS history
  WHERE history."day" > DATE '2024-03-09'
  GROUP BY "leaf", "x"
  UNION ALL
  SELECT *
  FROM _accrete_history
  WHERE FALSE
),
-- The past as it was (-1) and as it is (1)
_accrete_appearances AS (
  SELECT neighbours.*, _accrete_rows.*
  FROM _accrete_neighbours AS neighbours
  CROSS JOIN (
    SELECT * FROM (VALUES ((-1)), (1)) AS constants("side")
  ) AS _accrete_rows
  UNION ALL
  SELECT *, (-1) AS "side"
  FROM _accrete_history
  WHERE ("day" >= DATE '2024-03-09' AND "day" < DATE '2024-03-10')
  UNION ALL
  SELECT *, 1 AS "side"
  FROM (
    SELECT scan."day", g."leaf", scan."in_user_id" AS "x"
    FROM _accrete_scan_1 AS scan
    JOIN "_accrete"."daily__1_groups" AS g ON (g."level" = 0) AND (g."key_1" IS NOT DISTINCT FROM scan."key_1")
    WHERE scan."in_user_id" IS NOT NULL
  ) AS _accrete_rows
  WHERE ("day" >= DATE '2024-03-09' AND "day" < DATE '2024-03-10')
    AND "x" IN (SELECT "x"
    FROM _accrete_moved_3)
),
-- The keys in which each value never varies
_accrete_settled AS (
  SELECT
    appearances."x",
    CASE WHEN (MIN(leaf_ids."id_0") = MAX(leaf_ids."id_0")) THEN 1 ELSE 0 END AS "keys"
  FROM _accrete_appearances AS appearances
  JOIN _accrete_leaf_ids AS leaf_ids ON leaf_ids."leaf" = appearances."leaf"
  GROUP BY appearances."x"
),
-- The values in their groups
_accrete_in_groups AS (
  SELECT
    appearances."day",
    appearances."x",
    (CAST(g."gid" AS BIGINT) << CAST(1 AS BIGINT)) + COALESCE(settled."keys", 0) AS "gid",
    appearances."side"
  FROM _accrete_appearances AS appearances
  LEFT JOIN _accrete_settled AS settled ON settled."x" = appearances."x"
  JOIN "_accrete"."daily__1_groups" AS g ON g."leaf" = appearances."leaf"
  WHERE (CAST(CASE WHEN g."all_1" THEN 0 ELSE 1 END AS BIGINT) & COALESCE(settled."keys", 0)) = COALESCE(settled."keys", 0)
),
-- Each appearance, and the one before
_accrete_pairs AS (
  SELECT *, LAG("day") OVER (PARTITION BY "x", "gid", "side" ORDER BY "day") AS "previous"
  FROM _accrete_in_groups
),
-- The pairs, counted
_accrete_counted AS (
  SELECT "day", "gid", "previous", SUM("side") AS "n"
  FROM _accrete_pairs
  WHERE (("previous" IS NULL) OR ("previous" < "day"))
  GROUP BY "day", "gid", "previous"
),
-- The pairs that count
_accrete_linked AS (
  SELECT counted."day", wider."gid", counted."previous", counted."n"
  FROM _accrete_counted AS counted
  JOIN "_accrete"."daily__1_groups" AS g ON (g."gid" = (CAST(counted."gid" AS BIGINT) >> CAST(1 AS BIGINT))) AND (g."gid" = ((g."leaf" * 2) + g."level"))
  JOIN "_accrete"."daily__1_groups" AS wider ON wider."leaf" = g."leaf"
  WHERE (CAST(CASE WHEN wider."all_1" THEN 0 ELSE 1 END AS BIGINT) | (counted."gid" & 1)) = CAST(CASE WHEN g."all_1" THEN 0 ELSE 1 END AS BIGINT)
)
SELECT "day", "gid", "previous", CAST(SUM(linked."n") AS BIGINT) AS "n"
FROM _accrete_linked AS linked
GROUP BY "day", "gid", "previous"
HAVING SUM(linked."n") <> 0;

DELETE FROM "_accrete"."daily__1_days" WHERE ("day" >= DATE '2024-03-09' AND "day" < DATE '2024-03-10');

INSERT INTO "_accrete"."daily__1_days"
SELECT
  leaves."day",
  g."leaf",
  leaves."count_amount",
  leaves."min_amount",
  leaves."row_count",
  leaves."sum_amount"
FROM _accrete_leaves_2 AS leaves
JOIN "_accrete"."daily__1_groups" AS g ON (g."level" = 0) AND (g."key_1" IS NOT DISTINCT FROM leaves."key_1");

DELETE FROM "_accrete"."daily__1_present_user_id" WHERE ("day" >= DATE '2024-03-09' AND "day" < DATE '2024-03-10');

INSERT INTO "_accrete"."daily__1_present_user_id"
SELECT scan."day", g."leaf", scan."in_user_id" AS "x"
FROM _accrete_scan_1 AS scan
JOIN "_accrete"."daily__1_groups" AS g ON (g."level" = 0) AND (g."key_1" IS NOT DISTINCT FROM scan."key_1")
WHERE scan."in_user_id" IS NOT NULL;

INSERT INTO "_accrete"."daily__1_notes_user_id"
SELECT *
FROM _accrete_delta_4;

SELECT
  (SELECT COUNT(*) AS "n"
  FROM "_accrete"."daily__1_groups"
  WHERE "gid" = (("leaf" * 2) + "level")) AS "all_groups",
  (SELECT COUNT(*) AS "n"
  FROM "_accrete"."daily__1_days") AS "all_days"
FROM (
  SELECT 1 AS one
) AS _accrete_rows;

CREATE TEMP TABLE _accrete_totals_5 AS
WITH
-- Days that enter
_accrete_delta AS (
  SELECT
    g."gid",
    GREATEST(CAST((d."day" - (DATE '1970-01-01')) AS BIGINT), 19791) AS "period",
    d."count_amount" AS "count_amount_7d",
    CASE WHEN (d."day" >= DATE '2024-03-09') THEN d."count_amount" END AS "count_amount_now",
    CAST(NULL AS BIGINT) AS "distinct_user_id_7d",
    CAST(NULL AS BIGINT) AS "distinct_user_id_now",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_7d",
    CASE WHEN (d."day" >= DATE '2024-03-09') THEN d."min_amount" END AS "min_amount_now",
    d."row_count" AS "row_count_7d",
    CASE WHEN (d."day" >= DATE '2024-03-09') THEN d."row_count" END AS "row_count_now",
    d."sum_amount" AS "sum_amount_7d",
    CASE WHEN (d."day" >= DATE '2024-03-09') THEN d."sum_amount" END AS "sum_amount_now"
  FROM "_accrete"."daily__1_days" AS d
  JOIN "_accrete"."daily__1_groups" AS g ON g."leaf" = d."leaf"
  WHERE (d."day" >= DATE '2024-03-03' AND d."day" < DATE '2024-03-13')
),
-- Days that leave 7d
_accrete_delta2 AS (
  SELECT
    g."gid",
    GREATEST(CAST((((d."day" + CAST(7 AS INTEGER))) - (DATE '1970-01-01')) AS BIGINT), 19791) AS "period",
    (-d."count_amount") AS "count_amount_7d",
    CAST(NULL AS BIGINT) AS "count_amount_now",
    CAST(NULL AS BIGINT) AS "distinct_user_id_7d",
    CAST(NULL AS BIGINT) AS "distinct_user_id_now",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_7d",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_now",
    (-d."row_count") AS "row_count_7d",
    CAST(NULL AS BIGINT) AS "row_count_now",
    (-d."sum_amount") AS "sum_amount_7d",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_now"
  FROM "_accrete"."daily__1_days" AS d
  JOIN "_accrete"."daily__1_groups" AS g ON g."leaf" = d."leaf"
  WHERE (d."day" >= DATE '2024-03-03' AND d."day" < DATE '2024-03-06')
),
-- The periods whose 7d holds each day
_accrete_held AS (
  SELECT
    g."gid",
    GREATEST(CAST((d."day" - (DATE '1970-01-01')) AS BIGINT), 19791) AS "first_period",
    CASE WHEN (d."day" >= DATE '2024-03-06') THEN 19794 ELSE (CAST((((d."day" + CAST(7 AS INTEGER))) - (DATE '1970-01-01')) AS BIGINT) - 1) END AS "last_period",
    d."min_amount" AS "min_amount_7d"
  FROM "_accrete"."daily__1_days" AS d
  JOIN "_accrete"."daily__1_groups" AS g ON g."leaf" = d."leaf"
  WHERE (d."day" >= DATE '2024-03-03' AND d."day" < DATE '2024-03-13')
),
-- Days that go to the same periods, merged
_accrete_merged AS (
  SELECT "gid", "first_period", "last_period", MIN(held."min_amount_7d") AS "min_amount_7d"
  FROM _accrete_held AS held
  WHERE "first_period" <= "last_period"
  GROUP BY "gid", "first_period", "last_period"
),
-- Once for each of those periods
_accrete_in_periods AS (
  SELECT *, unnest(range(CAST("first_period" AS BIGINT), CAST("last_period" AS BIGINT) + 1)) AS "period" FROM _accrete_merged
),
-- What 7d merges afresh
_accrete_delta3 AS (
  SELECT
    "gid",
    "period",
    CAST(NULL AS BIGINT) AS "count_amount_7d",
    CAST(NULL AS BIGINT) AS "count_amount_now",
    CAST(NULL AS BIGINT) AS "distinct_user_id_7d",
    CAST(NULL AS BIGINT) AS "distinct_user_id_now",
    "min_amount_7d",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_now",
    CAST(NULL AS BIGINT) AS "row_count_7d",
    CAST(NULL AS BIGINT) AS "row_count_now",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_7d",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_now"
  FROM _accrete_in_periods
),
-- Values that are new to a window
_accrete_delta4 AS (
  SELECT
    "gid",
    GREATEST(CAST(("day" - (DATE '1970-01-01')) AS BIGINT), 19791) AS "period",
    CAST(NULL AS BIGINT) AS "count_amount_7d",
    CAST(NULL AS BIGINT) AS "count_amount_now",
    CASE WHEN (("previous" IS NULL) OR ("previous" < DATE '2024-03-03') OR (("previous" + CAST(7 AS INTEGER)) <= "day")) THEN "n" END AS "distinct_user_id_7d",
    CASE WHEN (("day" >= DATE '2024-03-09') AND (("previous" IS NULL) OR ("previous" < DATE '2024-03-09') OR (("previous" + CAST(1 AS INTEGER)) <= "day"))) THEN "n" END AS "distinct_user_id_now",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_7d",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_now",
    CAST(NULL AS BIGINT) AS "row_count_7d",
    CAST(NULL AS BIGINT) AS "row_count_now",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_7d",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_now"
  FROM "_accrete"."daily__1_notes_user_id"
  WHERE ("day" >= DATE '2024-03-03' AND "day" < DATE '2024-03-13')
),
-- Days that leave 7d
_accrete_delta5 AS (
  SELECT
    "gid",
    GREATEST(CAST(((("day" + CAST(7 AS INTEGER))) - (DATE '1970-01-01')) AS BIGINT), 19791) AS "period",
    CAST(NULL AS BIGINT) AS "count_amount_7d",
    CAST(NULL AS BIGINT) AS "count_amount_now",
    (-"n") AS "distinct_user_id_7d",
    CAST(NULL AS BIGINT) AS "distinct_user_id_now",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_7d",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_now",
    CAST(NULL AS BIGINT) AS "row_count_7d",
    CAST(NULL AS BIGINT) AS "row_count_now",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_7d",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_now"
  FROM "_accrete"."daily__1_notes_user_id"
  WHERE ("day" >= DATE '2024-03-03' AND "day" < DATE '2024-03-06')
),
-- Values that stay in 7d by a later day
_accrete_delta6 AS (
  SELECT
    "gid",
    GREATEST(CAST(((("previous" + CAST(7 AS INTEGER))) - (DATE '1970-01-01')) AS BIGINT), 19791) AS "period",
    CAST(NULL AS BIGINT) AS "count_amount_7d",
    CAST(NULL AS BIGINT) AS "count_amount_now",
    "n" AS "distinct_user_id_7d",
    CAST(NULL AS BIGINT) AS "distinct_user_id_now",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_7d",
    CAST(NULL AS DECIMAL(18,2)) AS "min_amount_now",
    CAST(NULL AS BIGINT) AS "row_count_7d",
    CAST(NULL AS BIGINT) AS "row_count_now",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_7d",
    CAST(NULL AS DECIMAL(38,2)) AS "sum_amount_now"
  FROM "_accrete"."daily__1_notes_user_id"
  WHERE ("day" >= DATE '2024-03-03' AND "day" < DATE '2024-03-13')
    AND ("previous" >= DATE '2024-03-03' AND "previous" < DATE '2024-03-06')
    AND ("previous" + CAST(7 AS INTEGER)) > "day"
),
-- What enters and leaves each group's windows
_accrete_deltas AS (
  SELECT *
  FROM _accrete_delta
  UNION ALL
  SELECT *
  FROM _accrete_delta2
  UNION ALL
  SELECT *
  FROM _accrete_delta3
  UNION ALL
  SELECT *
  FROM _accrete_delta4
  UNION ALL
  SELECT *
  FROM _accrete_delta5
  UNION ALL
  SELECT *
  FROM _accrete_delta6
),
-- Added up by group and period
_accrete_changes AS (
  SELECT
    "gid",
    "period",
    CAST(SUM(deltas."count_amount_7d") AS BIGINT) AS "count_amount_7d",
    CAST(SUM(deltas."count_amount_now") AS BIGINT) AS "count_amount_now",
    CAST(SUM(deltas."distinct_user_id_7d") AS BIGINT) AS "distinct_user_id_7d",
    CAST(SUM(deltas."distinct_user_id_now") AS BIGINT) AS "distinct_user_id_now",
    MIN(deltas."min_amount_7d") AS "min_amount_7d",
    MIN(deltas."min_amount_now") AS "min_amount_now",
    CAST(SUM(deltas."row_count_7d") AS BIGINT) AS "row_count_7d",
    CAST(SUM(deltas."row_count_now") AS BIGINT) AS "row_count_now",
    CAST(SUM(deltas."sum_amount_7d") AS DECIMAL(38,2)) AS "sum_amount_7d",
    CAST(SUM(deltas."sum_amount_now") AS DECIMAL(38,2)) AS "sum_amount_now"
  FROM _accrete_deltas AS deltas
  GROUP BY "gid", "period"
)
SELECT
  "gid",
  "period",
  CAST(SUM(changes."count_amount_7d") OVER (PARTITION BY "gid" ORDER BY "period" ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS BIGINT) AS "count_amount_7d",
  "count_amount_now",
  CAST(SUM(changes."distinct_user_id_7d") OVER (PARTITION BY "gid" ORDER BY "period" ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS BIGINT) AS "distinct_user_id_7d",
  "distinct_user_id_now",
  "min_amount_7d",
  "min_amount_now",
  CAST(SUM(changes."row_count_7d") OVER (PARTITION BY "gid" ORDER BY "period" ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS BIGINT) AS "row_count_7d",
  "row_count_now",
  CAST(SUM(changes."sum_amount_7d") OVER (PARTITION BY "gid" ORDER BY "period" ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS DECIMAL(38,2)) AS "sum_amount_7d",
  "sum_amount_now",
  LEAD("period") OVER (PARTITION BY "gid" ORDER BY "period") AS "next_period"
FROM _accrete_changes AS changes;

DELETE FROM "analytics"."daily" WHERE ("period_start" >= DATE '2024-03-09' AND "period_start" < DATE '2024-03-13');

INSERT INTO "analytics"."daily"
WITH
-- The groups that have a row, and until when nothing changes for them
_accrete_lasting AS (
  SELECT
    *,
    CASE WHEN ("row_count_7d" > 0) THEN COALESCE(("next_period" - 1), 19794) ELSE "period" END AS "last_period"
  FROM _accrete_totals_5
  WHERE (("row_count_now" > 0) OR ("row_count_7d" > 0))
),
-- Once for each of those periods
_accrete_repeated AS (
  SELECT *, unnest(range(CAST("period" AS BIGINT), CAST("last_period" AS BIGINT) + 1)) AS "each_period" FROM _accrete_lasting
),
-- Only running values last beyond their period
_accrete_cells AS (
  SELECT
    "gid",
    "each_period" AS "period",
    "count_amount_7d",
    CASE WHEN ("each_period" = repeated."period") THEN repeated."count_amount_now" END AS "count_amount_now",
    "distinct_user_id_7d",
    CASE WHEN ("each_period" = repeated."period") THEN repeated."distinct_user_id_now" END AS "distinct_user_id_now",
    CASE WHEN ("each_period" = repeated."period") THEN repeated."min_amount_7d" END AS "min_amount_7d",
    CASE WHEN ("each_period" = repeated."period") THEN repeated."min_amount_now" END AS "min_amount_now",
    "row_count_7d",
    CASE WHEN ("each_period" = repeated."period") THEN repeated."row_count_now" END AS "row_count_now",
    "sum_amount_7d",
    CASE WHEN ("each_period" = repeated."period") THEN repeated."sum_amount_now" END AS "sum_amount_now"
  FROM _accrete_repeated AS repeated
)
SELECT
  ((DATE '1970-01-01') + CAST(cells."period" AS INTEGER)) AS "period_start",
  CASE WHEN g."all_1" THEN 'all' ELSE g."key_1" END AS "region",
  (CASE WHEN (cells."count_amount_now" > 0) THEN cells."sum_amount_now" END) AS "total",
  (CASE WHEN (cells."count_amount_7d" > 0) THEN cells."sum_amount_7d" END) AS "total_7d",
  (CAST(COALESCE(cells."distinct_user_id_now", 0) AS BIGINT)) AS "users",
  (CAST(COALESCE(cells."distinct_user_id_7d", 0) AS BIGINT)) AS "users_7d",
  (cells."min_amount_now") AS "low",
  (cells."min_amount_7d") AS "low_7d"
FROM _accrete_cells AS cells
JOIN "_accrete"."daily__1_groups" AS g ON (g."gid" = cells."gid") AND (g."gid" = ((g."leaf" * 2) + g."level"));

DELETE FROM "_accrete"."daily__1_checkpoint" WHERE TRUE;

INSERT INTO "_accrete"."daily__1_checkpoint"
SELECT "gid", "count_amount_7d", "distinct_user_id_7d", "row_count_7d", "sum_amount_7d"
FROM _accrete_totals_5
WHERE "row_count_7d" > 0
  AND "period" <= 19794
  AND (("next_period" IS NULL) OR ("next_period" > 19794));

WITH
-- The rows of events for 2024-02-26 to 2024-03-12
_accrete_base AS (
  SELECT *, "happened" AS "_accrete_time", CAST(("happened") AS DATE) AS "_accrete_day"
  FROM (
    SELECT * FROM "raw"."events" AS source_rows WHERE "happened" >= TIMESTAMPTZ '2024-02-26 00:00:00' AND "happened" < TIMESTAMPTZ '2024-03-13 00:00:00'
  ) AS _accrete_rows
)
SELECT
  "_accrete_day",
  COUNT(*) AS "row_count",
  SUM(CAST(hash(hash(1, ("user_id"))) >> 1 AS BIGINT)) AS "row_hash"
FROM _accrete_base
GROUP BY "_accrete_day";

CREATE TEMP TABLE _accrete_scan_6 AS
WITH
-- The rows of events for 2024-03-09
_accrete_base AS (
  SELECT *, "happened" AS "_accrete_time", CAST(("happened") AS DATE) AS "_accrete_day"
  FROM (
    SELECT * FROM "raw"."events" AS source_rows WHERE "happened" >= TIMESTAMPTZ '2024-03-09 00:00:00' AND "happened" < TIMESTAMPTZ '2024-03-10 00:00:00'
  ) AS _accrete_rows
),
-- What the keys and the aggregates take from each row
_accrete_inputs AS (
  SELECT "_accrete_day" AS "day", "user_id" AS "key_1"
  FROM _accrete_base
)
SELECT
  DATE '2024-03-09' AS "day",
  "key_1",
  CAST(COUNT(*) AS BIGINT) AS "row_count",
  (CAST(CAST(hash(hash(1, "key_1")) >> 1 AS BIGINT) AS HUGEINT) * COUNT(*)) AS "row_hash"
FROM _accrete_inputs
GROUP BY "key_1";

SELECT 1 AS "found"
FROM _accrete_scan_6 AS scan
LEFT JOIN (
  SELECT *
  FROM "_accrete"."activity__1_groups"
  WHERE "level" = 0
) AS g ON (g."key_1" IS NOT DISTINCT FROM scan."key_1")
WHERE g."leaf" IS NULL
  AND ((scan."key_1" IS NULL) OR (scan."key_1" < 0) OR (scan."key_1" > 9223372036854775807))
LIMIT 1;

SELECT "day", SUM("row_count") AS "n", SUM("row_hash") AS "h"
FROM _accrete_scan_6
GROUP BY "day";

DELETE FROM "_accrete"."activity__1_days" WHERE ("day" >= DATE '2024-03-09' AND "day" < DATE '2024-03-10');

INSERT INTO "_accrete"."activity__1_days"
SELECT
  scan."day",
  CASE WHEN (g."leaf" IS NULL) THEN ((-1) - CAST(scan."key_1" AS BIGINT)) ELSE g."leaf" END AS "leaf",
  scan."row_count"
FROM _accrete_scan_6 AS scan
LEFT JOIN "_accrete"."activity__1_groups" AS g ON (g."level" = 0) AND (g."key_1" IS NOT DISTINCT FROM scan."key_1")
WHERE ((g."leaf" IS NOT NULL) OR (NOT ((scan."key_1" IS NULL) OR (scan."key_1" < 0) OR (scan."key_1" > 9223372036854775807))));

SELECT
  (SELECT COUNT(*) AS "n"
  FROM (
    SELECT "leaf"
    FROM "_accrete"."activity__1_days"
    WHERE ("day" IS NOT NULL)
    GROUP BY "leaf"
  ) AS _accrete_rows) AS "all_groups",
  (SELECT COUNT(*) AS "n"
  FROM "_accrete"."activity__1_days") AS "all_days"
FROM (
  SELECT 1 AS one
) AS _accrete_rows;

SELECT (CAST(COALESCE(CAST(NULL AS BIGINT), 0) AS BIGINT)) AS "idle_0"
FROM (
  SELECT 1 AS one
) AS _accrete_rows;

CREATE TEMP TABLE _accrete_totals_7 AS
WITH
-- Days that enter
_accrete_delta AS (
  SELECT
    "leaf" AS "gid",
    GREATEST(CAST(("day" - (DATE '1970-01-01')) AS BIGINT), 19791) AS "period",
    CASE WHEN ("day" >= DATE '2024-03-03') THEN CAST(1 AS BIGINT) END AS "active_days_7d",
    "day" AS "first_day_all_time",
    "day" AS "last_day_all_time",
    CASE WHEN ("day" >= DATE '2024-03-03') THEN "row_count" END AS "row_count_7d",
    "row_count" AS "row_count_all_time",
    CASE WHEN ("day" >= DATE '2024-03-09') THEN "row_count" END AS "row_count_now"
  FROM "_accrete"."activity__1_days"
  WHERE ("day" < DATE '2024-03-12')
),
-- Days that leave 7d
_accrete_delta2 AS (
  SELECT
    "leaf" AS "gid",
    GREATEST(CAST(((("day" + CAST(7 AS INTEGER))) - (DATE '1970-01-01')) AS BIGINT), 19791) AS "period",
    (-CAST(1 AS BIGINT)) AS "active_days_7d",
    CAST(NULL AS DATE) AS "first_day_all_time",
    CAST(NULL AS DATE) AS "last_day_all_time",
    (-"row_count") AS "row_count_7d",
    CAST(NULL AS BIGINT) AS "row_count_all_time",
    CAST(NULL AS BIGINT) AS "row_count_now"
  FROM "_accrete"."activity__1_days"
  WHERE ("day" >= DATE '2024-03-03' AND "day" < DATE '2024-03-05')
),
-- What enters and leaves each group's windows
_accrete_deltas AS (
  SELECT *
  FROM _accrete_delta
  UNION ALL
  SELECT *
  FROM _accrete_delta2
),
-- Added up by group and period
_accrete_changes AS (
  SELECT
    "gid",
    "period",
    CAST(SUM(deltas."active_days_7d") AS BIGINT) AS "active_days_7d",
    MIN(deltas."first_day_all_time") AS "first_day_all_time",
    MAX(deltas."last_day_all_time") AS "last_day_all_time",
    CAST(SUM(deltas."row_count_7d") AS BIGINT) AS "row_count_7d",
    CAST(SUM(deltas."row_count_all_time") AS BIGINT) AS "row_count_all_time",
    CAST(SUM(deltas."row_count_now") AS BIGINT) AS "row_count_now"
  FROM _accrete_deltas AS deltas
  GROUP BY "gid", "period"
)
SELECT
  "gid",
  "period",
  CAST(SUM(changes."active_days_7d") OVER (PARTITION BY "gid" ORDER BY "period" ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS BIGINT) AS "active_days_7d",
  MIN(changes."first_day_all_time") OVER (PARTITION BY "gid" ORDER BY "period" ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS "first_day_all_time",
  MAX(changes."last_day_all_time") OVER (PARTITION BY "gid" ORDER BY "period" ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS "last_day_all_time",
  CAST(SUM(changes."row_count_7d") OVER (PARTITION BY "gid" ORDER BY "period" ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS BIGINT) AS "row_count_7d",
  CAST(SUM(changes."row_count_all_time") OVER (PARTITION BY "gid" ORDER BY "period" ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS BIGINT) AS "row_count_all_time",
  "row_count_now",
  LEAD("period") OVER (PARTITION BY "gid" ORDER BY "period") AS "next_period"
FROM _accrete_changes AS changes;

DELETE FROM "analytics"."activity" WHERE ("snapshot_date" >= DATE '2024-03-09' AND "snapshot_date" < DATE '2024-03-12');

INSERT INTO "analytics"."activity"
WITH
-- Days that enter
_accrete_delta AS (
  SELECT
    "leaf" AS "gid",
    GREATEST(CAST(("day" - (DATE '1970-01-01')) AS BIGINT), 19789) AS "period",
    "row_count" AS "row_count_now"
  FROM "_accrete"."activity__1_days"
  WHERE ("day" >= DATE '2024-03-07' AND "day" < DATE '2024-03-12')
),
-- What enters and leaves each group's windows
_accrete_deltas AS (
  SELECT *
  FROM _accrete_delta
),
-- Each entity's active periods
_accrete_active AS (
  SELECT *
  FROM _accrete_deltas
),
-- The groups that have a row
_accrete_cells AS (
  SELECT *
  FROM _accrete_active
  WHERE "row_count_now" > 0
),
-- Their metrics
_accrete_placed AS (
  SELECT
    "gid",
    "period",
    CAST(COALESCE((CAST(COALESCE("row_count_now", 0) AS BIGINT)), 0) AS BIGINT) AS "values_0"
  FROM _accrete_cells
),
-- Each entity's recent periods
_accrete_histories AS (
  SELECT
    "gid",
    BIT_OR(CASE WHEN (((19793 - "period") >= 0) AND ((19793 - "period") < 63)) THEN (CAST(CAST(1 AS BIGINT) AS BIGINT) << CAST((19793 - "period") AS BIGINT)) ELSE 0 END) AS "bits_0",
    list_select(list(_accrete_rows."values_0") FILTER (WHERE "period" IS NOT NULL), list_grade_up(list("period") FILTER (WHERE "period" IS NOT NULL), 'DESC')) AS "values_0"
  FROM (
    SELECT * FROM (SELECT * FROM _accrete_placed ORDER BY gid) AS p
  ) AS _accrete_rows
  GROUP BY "gid"
),
-- The entities that have a row
_accrete_present AS (
  SELECT
    CASE WHEN (("row_count_now" > 0) OR ("row_count_all_time" > 0)) THEN totals."gid" END AS "gid"
  FROM _accrete_totals_7 AS totals
  GROUP BY CASE WHEN (("row_count_now" > 0) OR ("row_count_all_time" > 0)) THEN totals."gid" END
),
-- With their keys and histories
_accrete_entities AS (
  SELECT
    present.*,
    CASE WHEN (present."gid" < 0) THEN CAST(((-1) - present."gid") AS BIGINT) ELSE g."key_1" END AS "key_1",
    COALESCE(histories."bits_0", 0) AS "bits_0",
    histories."values_0"
  FROM _accrete_present AS present
  LEFT JOIN "_accrete"."activity__1_groups" AS g ON g."gid" = present."gid"
  LEFT JOIN _accrete_histories AS histories ON histories."gid" = present."gid"
),
-- With their arrays
_accrete_arrays AS (
  SELECT
    *,
    CAST([
    "bits_0" & 1 <> 0,
    "bits_0" & 2 <> 0,
    "bits_0" & 4 <> 0,
    "bits_0" & 8 <> 0,
    "bits_0" & 16 <> 0] AS BIGINT[]) AS "activity",
    [
    CASE WHEN "bits_0" & 1 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 1)] END,
    CASE WHEN "bits_0" & 2 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 3)] END,
    CASE WHEN "bits_0" & 4 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 7)] END,
    CASE WHEN "bits_0" & 8 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 15)] END,
    CASE WHEN "bits_0" & 16 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 31)] END] AS "array_0"
  FROM _accrete_entities
),
-- The totals with their entity's arrays
_accrete_whole AS (
  SELECT totals.*, arrays."key_1", arrays."bits_0", arrays."activity", arrays."array_0"
  FROM _accrete_arrays AS arrays
  JOIN _accrete_totals_7 AS totals ON totals."gid" = arrays."gid"
),
-- The groups that have a row, and until when nothing changes for them
_accrete_lasting AS (
  SELECT
    *,
    CASE WHEN ("row_count_all_time" > 0) THEN COALESCE(("next_period" - 1), 19793) ELSE "period" END AS "last_period"
  FROM _accrete_whole
  WHERE (("row_count_now" > 0) OR ("row_count_all_time" > 0))
),
-- Once for each of those periods
_accrete_repeated AS (
  SELECT *, unnest(range(CAST("period" AS BIGINT), CAST("last_period" AS BIGINT) + 1)) AS "each_period" FROM _accrete_lasting
),
-- Only running values last beyond their period
_accrete_cells2 AS (
  SELECT
    "gid",
    "each_period" AS "period",
    "key_1",
    "bits_0",
    "activity",
    "array_0",
    "active_days_7d",
    "first_day_all_time",
    "last_day_all_time",
    "row_count_7d",
    "row_count_all_time",
    CASE WHEN ("each_period" = repeated."period") THEN repeated."row_count_now" END AS "row_count_now"
  FROM _accrete_repeated AS repeated
),
-- Each cell with the bits of its own active periods
_accrete_snapshots AS (
  SELECT
    *,
    CASE WHEN ((19793 - "period") < 63) THEN (CAST("bits_0" AS BIGINT) >> CAST((19793 - "period") AS BIGINT)) END AS "bits"
  FROM _accrete_cells2
)
SELECT
  LEAST(((DATE '1970-01-01') + CAST("period" AS INTEGER)), DATE '2024-03-11') AS "snapshot_date",
  "key_1" AS "user_id",
  "first_day_all_time" AS "first_active",
  "last_day_all_time" AS "last_active",
  "period" - CAST(("last_day_all_time" - (DATE '1970-01-01')) AS BIGINT) AS "periods_since_active",
  CASE WHEN (("period" - CAST(("first_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) = 0) THEN 'new' WHEN (("period" - CAST(("last_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) > 1) THEN 'stale' WHEN (("period" - CAST(("last_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) = 1) THEN 'churned' WHEN (("bits" & 2) = 2) THEN 'retained' ELSE 'resurrected' END AS "state",
  ("period" - CAST(("last_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) = 0 AS "is_active",
  COALESCE("active_days_7d", 0) > 0 AS "is_active_7d",
  COALESCE("active_days_7d", 0) AS "days_active_7d",
  list_slice("activity", ((19793 - "period")) + 1, ((19793 - "period")) + (LEAST((("period" - CAST(("first_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) + 1), 3))) AS "activity_array",
  "bits" & 7 AS "activity_bits",
  (CAST(COALESCE("row_count_now", 0) AS BIGINT)) AS "n",
  (CAST(COALESCE("row_count_7d", 0) AS BIGINT)) AS "n_7d",
  list_slice("array_0", ((19793 - "period")) + 1, ((19793 - "period")) + (LEAST((("period" - CAST(("first_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) + 1), 3))) AS "n_array"
FROM _accrete_snapshots;

DROP TABLE IF EXISTS "_accrete"."activity__1_checkpoint";

CREATE SCHEMA IF NOT EXISTS _accrete_warehouse."_accrete";

CREATE TABLE IF NOT EXISTS "_accrete"."activity__1_checkpoint" ("gid" BIGINT, "active_days_7d" BIGINT, "first_day_all_time" DATE, "last_day_all_time" DATE, "row_count_7d" BIGINT, "row_count_all_time" BIGINT);

INSERT INTO "_accrete"."activity__1_checkpoint"
SELECT
  "gid",
  "active_days_7d",
  "first_day_all_time",
  "last_day_all_time",
  "row_count_7d",
  "row_count_all_time"
FROM _accrete_totals_7
WHERE (("row_count_7d" > 0) OR ("row_count_all_time" > 0))
  AND "period" <= 19793
  AND (("next_period" IS NULL) OR ("next_period" > 19793));

CREATE TEMP TABLE _accrete_totals_8 AS
WITH
-- Days that enter
_accrete_delta AS (
  SELECT
    "leaf" AS "gid",
    GREATEST(CAST(("day" - (DATE '1970-01-01')) AS BIGINT), 19792) AS "period",
    "row_count" AS "row_count_now"
  FROM "_accrete"."activity__1_days"
  WHERE ("day" >= DATE '2024-03-10' AND "day" < DATE '2024-03-13')
),
-- What enters and leaves each group's windows
_accrete_deltas AS (
  SELECT *
  FROM _accrete_delta
),
-- Each entity's active periods
_accrete_active AS (
  SELECT *
  FROM _accrete_deltas
),
-- The groups that have a row
_accrete_cells AS (
  SELECT *
  FROM _accrete_active
  WHERE "row_count_now" > 0
),
-- Their metrics
_accrete_placed AS (
  SELECT
    "gid",
    "period",
    CAST(COALESCE((CAST(COALESCE("row_count_now", 0) AS BIGINT)), 0) AS BIGINT) AS "values_0"
  FROM _accrete_cells
),
-- Each entity's recent periods
_accrete_histories AS (
  SELECT
    "gid",
    BIT_OR(CASE WHEN (((19794 - "period") >= 0) AND ((19794 - "period") < 63)) THEN (CAST(CAST(1 AS BIGINT) AS BIGINT) << CAST((19794 - "period") AS BIGINT)) ELSE 0 END) AS "bits_0",
    list_select(list(_accrete_rows."values_0") FILTER (WHERE "period" IS NOT NULL), list_grade_up(list("period") FILTER (WHERE "period" IS NOT NULL), 'DESC')) AS "values_0"
  FROM (
    SELECT * FROM (SELECT * FROM _accrete_placed ORDER BY gid) AS p
  ) AS _accrete_rows
  GROUP BY "gid"
),
-- Days that enter
_accrete_delta2 AS (
  SELECT
    "leaf" AS "gid",
    CAST(19794 AS BIGINT) AS "period",
    CAST(1 AS BIGINT) AS "active_days_7d",
    "day" AS "first_day_all_time",
    "day" AS "last_day_all_time",
    "row_count" AS "row_count_7d",
    "row_count" AS "row_count_all_time",
    "row_count" AS "row_count_now"
  FROM "_accrete"."activity__1_days"
  WHERE ("day" >= DATE '2024-03-12' AND "day" < DATE '2024-03-13')
),
-- Days that leave 7d
_accrete_delta3 AS (
  SELECT
    "leaf" AS "gid",
    CAST(19794 AS BIGINT) AS "period",
    (-CAST(1 AS BIGINT)) AS "active_days_7d",
    CAST(NULL AS DATE) AS "first_day_all_time",
    CAST(NULL AS DATE) AS "last_day_all_time",
    (-"row_count") AS "row_count_7d",
    CAST(NULL AS BIGINT) AS "row_count_all_time",
    CAST(NULL AS BIGINT) AS "row_count_now"
  FROM "_accrete"."activity__1_days"
  WHERE ("day" >= DATE '2024-03-05' AND "day" < DATE '2024-03-06')
),
-- The windows at the end of the period before
_accrete_delta4 AS (
  SELECT
    "gid",
    CAST(19794 AS BIGINT) AS "period",
    "active_days_7d",
    "first_day_all_time",
    "last_day_all_time",
    "row_count_7d",
    "row_count_all_time",
    CAST(NULL AS BIGINT) AS "row_count_now"
  FROM "_accrete"."activity__1_checkpoint"
),
-- What enters and leaves each group's windows
_accrete_deltas2 AS (
  SELECT *
  FROM _accrete_delta2
  UNION ALL
  SELECT *
  FROM _accrete_delta3
  UNION ALL
  SELECT *
  FROM _accrete_delta4
),
-- Each entity's windows
_accrete_windows AS (
  SELECT
    "gid",
    "period",
    CAST(SUM(deltas."active_days_7d") AS BIGINT) AS "active_days_7d",
    MIN(deltas."first_day_all_time") AS "first_day_all_time",
    MAX(deltas."last_day_all_time") AS "last_day_all_time",
    CAST(SUM(deltas."row_count_7d") AS BIGINT) AS "row_count_7d",
    CAST(SUM(deltas."row_count_all_time") AS BIGINT) AS "row_count_all_time",
    CAST(SUM(deltas."row_count_now") AS BIGINT) AS "row_count_now"
  FROM _accrete_deltas2 AS deltas
  GROUP BY "gid", "period"
)
SELECT
  windows.*,
  CASE WHEN (windows."gid" < 0) THEN CAST(((-1) - windows."gid") AS BIGINT) ELSE g."key_1" END AS "key_1",
  COALESCE(histories."bits_0", 0) AS "bits_0",
  histories."values_0"
FROM _accrete_windows AS windows
LEFT JOIN "_accrete"."activity__1_groups" AS g ON g."gid" = windows."gid"
LEFT JOIN _accrete_histories AS histories ON histories."gid" = windows."gid";

DELETE FROM "analytics"."activity" WHERE ("snapshot_date" >= DATE '2024-03-12' AND "snapshot_date" < DATE '2024-03-13');

INSERT INTO "analytics"."activity"
WITH
-- All entities
_accrete_everyone AS (
  SELECT *
  FROM _accrete_totals_8
  WHERE "first_day_all_time" <= DATE '2024-03-10'
  UNION ALL
  SELECT *
  FROM _accrete_totals_8
  WHERE (NOT ("first_day_all_time" <= DATE '2024-03-10'))
),
-- With their arrays
_accrete_arrays AS (
  SELECT
    *,
    CAST([
    "bits_0" & 1 <> 0,
    "bits_0" & 2 <> 0,
    "bits_0" & 4 <> 0] AS BIGINT[]) AS "activity",
    [
    CASE WHEN "bits_0" & 1 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 1)] END,
    CASE WHEN "bits_0" & 2 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 3)] END,
    CASE WHEN "bits_0" & 4 = 0 THEN CAST('0' AS BIGINT) ELSE "values_0"[bit_count("bits_0" & 7)] END] AS "array_0"
  FROM _accrete_everyone
),
-- The groups that have a row
_accrete_cells AS (
  SELECT *
  FROM _accrete_arrays
  WHERE (("row_count_now" > 0) OR ("row_count_all_time" > 0))
),
-- Each cell with the bits of its own active periods
_accrete_snapshots AS (
  SELECT *, "bits_0" AS "bits"
  FROM _accrete_cells
)
SELECT
  LEAST(((DATE '1970-01-01') + CAST("period" AS INTEGER)), DATE '2024-03-12') AS "snapshot_date",
  "key_1" AS "user_id",
  "first_day_all_time" AS "first_active",
  "last_day_all_time" AS "last_active",
  "period" - CAST(("last_day_all_time" - (DATE '1970-01-01')) AS BIGINT) AS "periods_since_active",
  CASE WHEN (("period" - CAST(("first_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) = 0) THEN 'new' WHEN (("period" - CAST(("last_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) > 1) THEN 'stale' WHEN (("period" - CAST(("last_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) = 1) THEN 'churned' WHEN (("bits" & 2) = 2) THEN 'retained' ELSE 'resurrected' END AS "state",
  ("period" - CAST(("last_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) = 0 AS "is_active",
  COALESCE("active_days_7d", 0) > 0 AS "is_active_7d",
  COALESCE("active_days_7d", 0) AS "days_active_7d",
  CASE WHEN ("first_day_all_time" <= DATE '2024-03-10') THEN "activity" ELSE list_slice("activity", 0 + 1, 0 + (LEAST((("period" - CAST(("first_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) + 1), 3))) END AS "activity_array",
  "bits" & 7 AS "activity_bits",
  (CAST(COALESCE("row_count_now", 0) AS BIGINT)) AS "n",
  (CAST(COALESCE("row_count_7d", 0) AS BIGINT)) AS "n_7d",
  CASE WHEN ("first_day_all_time" <= DATE '2024-03-10') THEN "array_0" ELSE list_slice("array_0", 0 + 1, 0 + (LEAST((("period" - CAST(("first_day_all_time" - (DATE '1970-01-01')) AS BIGINT)) + 1), 3))) END AS "n_array"
FROM _accrete_snapshots;

DROP TABLE IF EXISTS "_accrete"."activity__1_checkpoint";

CREATE SCHEMA IF NOT EXISTS _accrete_warehouse."_accrete";

CREATE TABLE IF NOT EXISTS "_accrete"."activity__1_checkpoint" ("gid" BIGINT, "active_days_7d" BIGINT, "first_day_all_time" DATE, "last_day_all_time" DATE, "row_count_7d" BIGINT, "row_count_all_time" BIGINT, "period" BIGINT, "bits_0" BIGINT, "key_1" BIGINT, "values_0" BIGINT[]);

INSERT INTO "_accrete"."activity__1_checkpoint"
SELECT
  "gid",
  "active_days_7d",
  "first_day_all_time",
  "last_day_all_time",
  "row_count_7d",
  "row_count_all_time",
  "period",
  "bits_0",
  "key_1",
  "values_0"
FROM _accrete_totals_8
WHERE "first_day_all_time" <= DATE '2024-03-10'
UNION ALL
SELECT
  "gid",
  "active_days_7d",
  "first_day_all_time",
  "last_day_all_time",
  "row_count_7d",
  "row_count_all_time",
  "period",
  "bits_0",
  "key_1",
  "values_0"
FROM _accrete_totals_8
WHERE (NOT ("first_day_all_time" <= DATE '2024-03-10'));

WITH
-- The rows of events for 2024-02-26 to 2024-03-12
_accrete_base AS (
  SELECT *, "happened" AS "_accrete_time", CAST(("happened") AS DATE) AS "_accrete_day"
  FROM (
    SELECT * FROM "raw"."events" AS source_rows WHERE "happened" >= TIMESTAMPTZ '2024-02-26 00:00:00' AND "happened" < TIMESTAMPTZ '2024-03-13 00:00:00'
  ) AS _accrete_rows
)
SELECT
  "_accrete_day",
  COUNT(*) AS "row_count",
  SUM(CAST(hash(hash(1, ("user_id"), ((CASE WHEN (qty = 0) THEN NULL ELSE "city" END)), CASE WHEN strlen(((CASE WHEN (qty = 0) THEN NULL ELSE "city" END))) > 12 THEN substr(((CASE WHEN (qty = 0) THEN NULL ELSE "city" END)), 4) END, ((id)), (CASE WHEN (qty = 0) THEN TRUE ELSE FALSE END), (_accrete_time))) >> 1 AS BIGINT)) AS "row_hash"
FROM _accrete_base
GROUP BY "_accrete_day";

CREATE TEMP TABLE _accrete_changes_9 AS
WITH
-- The rows of events for 2024-03-09
_accrete_base AS (
  SELECT *, "happened" AS "_accrete_time", CAST(("happened") AS DATE) AS "_accrete_day"
  FROM (
    SELECT * FROM "raw"."events" AS source_rows WHERE "happened" >= TIMESTAMPTZ '2024-03-09 00:00:00' AND "happened" < TIMESTAMPTZ '2024-03-10 00:00:00'
  ) AS _accrete_rows
),
-- What each row says about its key
_accrete_readings AS (
  SELECT
    "user_id" AS "key_1",
    CASE WHEN (qty = 0) THEN NULL ELSE "city" END AS "value_1",
    (id) AS "order_1",
    CASE WHEN (qty = 0) THEN TRUE ELSE FALSE END AS "is_deletion",
    _accrete_time AS "valid_from",
    "_accrete_day" AS "read_on",
    CAST(hash(hash(1, ("user_id"), ((CASE WHEN (qty = 0) THEN NULL ELSE "city" END)), CASE WHEN strlen(((CASE WHEN (qty = 0) THEN NULL ELSE "city" END))) > 12 THEN substr(((CASE WHEN (qty = 0) THEN NULL ELSE "city" END)), 4) END, ((id)), (CASE WHEN (qty = 0) THEN TRUE ELSE FALSE END), (_accrete_time))) >> 1 AS BIGINT) AS "row_hash"
  FROM _accrete_base
),
-- Whether each is the greatest of its key and time
_accrete_ranked AS (
  SELECT
    *,
    RANK() OVER (PARTITION BY "key_1", "valid_from" ORDER BY "order_1" DESC NULLS LAST) = 1 AS "wins"
  FROM _accrete_readings
)
SELECT
  "key_1",
  "value_1",
  "is_deletion",
  "valid_from",
  "read_on",
  "wins",
  COUNT(*) AS "row_count",
  SUM("row_hash") AS "hash_sum"
FROM _accrete_ranked
GROUP BY "key_1", "value_1", "is_deletion", "valid_from", "read_on", "wins";

WITH
-- The first key and time with rows that differ
_accrete_first_conflict AS (
  SELECT "key_1", "valid_from"
  FROM _accrete_changes_9
  WHERE "wins"
  GROUP BY "key_1", "valid_from"
  HAVING COUNT(*) > 1
  ORDER BY "valid_from" NULLS LAST, "key_1" NULLS LAST
  LIMIT 1
)
SELECT "key_1", "value_1", "valid_from", "is_deletion"
FROM (
  SELECT whole.*
  FROM (
    SELECT *
    FROM _accrete_changes_9
    WHERE "wins"
  ) AS whole
  JOIN _accrete_first_conflict AS chosen ON (whole."key_1" IS NOT DISTINCT FROM chosen."key_1") AND (whole."valid_from" IS NOT DISTINCT FROM chosen."valid_from")
) AS _accrete_rows
LIMIT 5;

SELECT "read_on", SUM("row_count") AS "day_rows", SUM("hash_sum") AS "day_hash"
FROM _accrete_changes_9
GROUP BY "read_on";

DELETE FROM "_accrete"."history__1_history" WHERE ("read_on" >= DATE '2024-03-09' AND "read_on" < DATE '2024-03-10');

INSERT INTO "_accrete"."history__1_history"
SELECT "key_1", "value_1", "is_deletion", "valid_from", "read_on"
FROM _accrete_changes_9
WHERE "wins";

CREATE TEMP TABLE _accrete_wanted_10 AS
WITH
-- Each change beside the one before it
_accrete_paired AS (
  SELECT
    "key_1",
    "value_1",
    "is_deletion",
    "valid_from",
    LAG("is_deletion") OVER (PARTITION BY "key_1" ORDER BY "valid_from") AS "last_is_deletion",
    LAG("value_1") OVER (PARTITION BY "key_1" ORDER BY "valid_from") AS "last_value_1"
  FROM "_accrete"."history__1_history"
  WHERE "read_on" <= DATE '2024-03-12'
),
-- The changes that alter something, each until the next
_accrete_turns AS (
  SELECT
    "key_1",
    "value_1",
    "is_deletion",
    "valid_from",
    LEAD("valid_from") OVER (PARTITION BY "key_1" ORDER BY "valid_from") AS "valid_to"
  FROM _accrete_paired
  WHERE (NOT (("is_deletion" IS NOT DISTINCT FROM "last_is_deletion") AND ("value_1" IS NOT DISTINCT FROM "last_value_1")))
),
-- A deletion ends a version and begins none
_accrete_versions AS (
  SELECT "key_1", "value_1", "valid_from", "valid_to"
  FROM _accrete_turns
  WHERE (NOT "is_deletion")
)
SELECT
  "key_1" AS "user_id",
  "value_1" AS "city",
  "valid_from",
  COALESCE(versions."valid_to", TIMESTAMPTZ '9999-12-31 00:00:00') AS "valid_to",
  versions."valid_to" IS NULL AS "is_current"
FROM _accrete_versions AS versions;

CREATE TEMP TABLE _accrete_keys_11 AS
WITH
-- The rows as they should be and as they are
_accrete_both AS (
  SELECT "user_id", "city", "valid_from", "valid_to", "is_current", 1 AS "_accrete_side"
  FROM _accrete_wanted_10
  UNION ALL
  SELECT "user_id", "city", "valid_from", "valid_to", "is_current", (-1) AS "_accrete_side"
  FROM "analytics"."history"
),
-- The rows that only one side has
_accrete_unmatched AS (
  SELECT "user_id", "city", "valid_from", "valid_to", "is_current"
  FROM _accrete_both
  GROUP BY "user_id", "city", "valid_from", "valid_to", "is_current"
  HAVING SUM("_accrete_side") <> 0
)
SELECT "user_id"
FROM _accrete_unmatched
GROUP BY "user_id";

DELETE FROM "analytics"."history" AS stored USING _accrete_keys_11 AS replaced WHERE (stored."user_id" IS NOT DISTINCT FROM replaced."user_id");

INSERT INTO "analytics"."history"
SELECT whole.*
FROM _accrete_wanted_10 AS whole
JOIN _accrete_keys_11 AS chosen ON (whole."user_id" IS NOT DISTINCT FROM chosen."user_id");

