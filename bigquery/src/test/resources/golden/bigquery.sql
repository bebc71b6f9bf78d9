-- A backfill

SELECT DATE(`happened`, 'America/New_York') AS counted_day, COUNT(*) AS counted_rows FROM `raw`.`events` AS counted WHERE `happened` IS NULL OR (`happened` IS NOT NULL) GROUP BY 1;

SELECT COUNT(*) FROM `raw`.`regions` AS counted;

-- Through the API: create _accrete.daily__1_groups (leaf INT64, level INT64, gid INT64, key_1 STRING, all_1 BOOL);

-- Through the API: create _accrete.daily__1_days (day DATE, leaf INT64, count_amount INT64, min_amount NUMERIC, row_count INT64, sum_amount NUMERIC);

-- Through the API: create _accrete.daily__1_present_user_id (day DATE, leaf INT64, x INT64);

-- Through the API: create _accrete.daily__1_notes_user_id (day DATE, gid INT64, previous DATE, n INT64);

-- Through the API: create _accrete.daily__1_seen_user_id (day DATE, leaf INT64, x INT64);

-- Through the API: create analytics.daily (period_start DATE, region STRING, total NUMERIC, total_7d NUMERIC, users INT64, users_7d INT64, low NUMERIC, low_7d NUMERIC);

WITH
-- The rows of events for 2024-02-26 to 2024-03-11
_accrete_base AS (
  SELECT
    *,
    `happened` AS `_accrete_time`,
    DATE((`happened`), 'America/New_York') AS `_accrete_day`,
    GENERATE_UUID() AS `_accrete_row`
  FROM (
    SELECT * FROM `raw`.`events` AS source_rows WHERE `happened` >= TIMESTAMP '2024-02-26 05:00:00+00' AND `happened` < TIMESTAMP '2024-03-12 04:00:00+00'
  ) AS _accrete_rows
),
-- Join region
_accrete_join_1 AS (
  SELECT base.*, r.region FROM _accrete_base AS base LEFT JOIN `raw`.`regions` AS r ON r.city = base.city
)
SELECT COUNT(*) AS `copies`
FROM _accrete_join_1
WHERE `_accrete_row` IS NOT NULL
GROUP BY `_accrete_row`
HAVING COUNT(*) > 1
LIMIT 1;

CREATE OR REPLACE TABLE _accrete_scan_1 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
WITH
-- The rows of events for 2024-02-26 to 2024-03-11
_accrete_base AS (
  SELECT *, `happened` AS `_accrete_time`, DATE((`happened`), 'America/New_York') AS `_accrete_day`
  FROM (
    SELECT * FROM `raw`.`events` AS source_rows WHERE `happened` >= TIMESTAMP '2024-02-26 05:00:00+00' AND `happened` < TIMESTAMP '2024-03-12 04:00:00+00'
  ) AS _accrete_rows
),
-- Join region
_accrete_join_1 AS (
  SELECT base.*, r.region FROM _accrete_base AS base LEFT JOIN `raw`.`regions` AS r ON r.city = base.city
),
-- The rows that count
_accrete_kept AS (
  SELECT *
  FROM _accrete_join_1
  WHERE `_accrete_time` IS NOT NULL
),
-- What the keys and the aggregates take from each row
_accrete_inputs AS (
  SELECT
    `_accrete_day` AS `day`,
    `region` AS `key_1`,
    (amount) AS `in_amount`,
    (user_id) AS `in_user_id`
  FROM _accrete_kept
)
SELECT
  `day`,
  `key_1`,
  `in_user_id`,
  CAST(COUNT(`in_amount`) AS INT64) AS `count_amount`,
  CAST(MIN(`in_amount`) AS NUMERIC) AS `min_amount`,
  CAST(COUNT(*) AS INT64) AS `row_count`,
  CAST(SUM(`in_amount`) AS NUMERIC) AS `sum_amount`,
  SUM(CAST(FARM_FINGERPRINT(TO_JSON_STRING(STRUCT(`key_1` AS f0, `in_amount` AS f1, `in_user_id` AS f2))) AS BIGNUMERIC)) AS `row_hash`
FROM _accrete_inputs
GROUP BY `day`, `key_1`, `in_user_id`;

CREATE OR REPLACE TABLE _accrete_leaves_2 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
SELECT
  `day`,
  `key_1`,
  CAST(SUM(scan.`count_amount`) AS INT64) AS `count_amount`,
  MIN(scan.`min_amount`) AS `min_amount`,
  CAST(SUM(scan.`row_count`) AS INT64) AS `row_count`,
  CAST(SUM(scan.`sum_amount`) AS NUMERIC) AS `sum_amount`,
  SUM(scan.`row_hash`) AS `row_hash`
FROM _accrete_scan_1 AS scan
GROUP BY `day`, `key_1`;

SELECT 1 AS `found`
FROM _accrete_leaves_2 AS leaves
LEFT JOIN (
  SELECT *
  FROM `_accrete`.`daily__1_groups`
  WHERE `level` = 0
) AS g ON (IFNULL(NULLIF(TO_JSON_STRING(g.`key_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(leaves.`key_1`), '-0'), '0'))
WHERE g.`leaf` IS NULL
LIMIT 1;

CREATE OR REPLACE TABLE _accrete_added_3 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
WITH
-- The grouping sets
_accrete_levels AS (
  SELECT * FROM UNNEST([STRUCT(0 AS `level`, FALSE AS `all_1`), STRUCT(1, TRUE)])
),
-- Keys that have no id yet
_accrete_unknown_keys AS (
  SELECT leaves.`key_1`
  FROM _accrete_leaves_2 AS leaves
  LEFT JOIN (
    SELECT *
    FROM `_accrete`.`daily__1_groups`
    WHERE `level` = 0
  ) AS g ON (IFNULL(NULLIF(TO_JSON_STRING(g.`key_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(leaves.`key_1`), '-0'), '0'))
  WHERE g.`leaf` IS NULL
  GROUP BY leaves.`key_1`
),
-- Their ids
_accrete_leaves AS (
  SELECT
    *,
    CAST(((SELECT COALESCE(MAX(g.`leaf`), 0) AS `leaf`
    FROM `_accrete`.`daily__1_groups` AS g) + ROW_NUMBER() OVER (ORDER BY `key_1`)) AS INT64) AS `leaf`
  FROM _accrete_unknown_keys
),
-- Each new leaf in each set
_accrete_members AS (
  SELECT
    leaves.*, levels.*,
    CASE WHEN (NOT levels.`all_1`) THEN leaves.`key_1` END AS `kept_0`,
    (leaves.`leaf` * 2) + levels.`level` AS `gid`
  FROM _accrete_leaves AS leaves
  CROSS JOIN _accrete_levels AS levels
),
-- The ids that each group has or could have
_accrete_claims AS (
  SELECT `level`, `kept_0`, `gid`
  FROM _accrete_members
  UNION ALL
  SELECT `level`, CASE WHEN (NOT `all_1`) THEN `key_1` END AS `kept_0`, `gid`
  FROM `_accrete`.`daily__1_groups`
  WHERE (`level` > 0) AND (`gid` = ((`leaf` * 2) + `level`))
),
-- The oldest wins
_accrete_ids AS (
  SELECT `level`, `kept_0`, MIN(claims.`gid`) AS `gid`
  FROM _accrete_claims AS claims
  GROUP BY `level`, `kept_0`
)
SELECT
  members.`leaf`,
  CAST(members.`level` AS INT64) AS `level`,
  ids.`gid`,
  members.`key_1`,
  members.`all_1`
FROM _accrete_members AS members
JOIN _accrete_ids AS ids ON (IFNULL(NULLIF(TO_JSON_STRING(ids.`level`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(members.`level`), '-0'), '0')) AND (IFNULL(NULLIF(TO_JSON_STRING(ids.`kept_0`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(members.`kept_0`), '-0'), '0'));

SELECT *
FROM (
  SELECT CASE WHEN (`key_1` = 'all') THEN 0 END AS `position`
  FROM _accrete_added_3
) AS _accrete_rows
WHERE `position` IS NOT NULL
ORDER BY `position` NULLS LAST
LIMIT 1;

INSERT INTO `_accrete`.`daily__1_groups`
SELECT *
FROM _accrete_added_3;

SELECT `day`, SUM(`row_count`) AS `n`, SUM(`row_hash`) AS `h`
FROM _accrete_leaves_2
GROUP BY `day`;

MERGE INTO `_accrete`.`daily__1_days` AS _stored USING (
SELECT
  leaves.`day`,
  g.`leaf`,
  leaves.`count_amount`,
  leaves.`min_amount`,
  leaves.`row_count`,
  leaves.`sum_amount`
FROM _accrete_leaves_2 AS leaves
JOIN `_accrete`.`daily__1_groups` AS g ON (g.`level` = 0) AND (IFNULL(NULLIF(TO_JSON_STRING(g.`key_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(leaves.`key_1`), '-0'), '0'))
) AS _new ON FALSE
WHEN NOT MATCHED BY SOURCE AND ((`day` >= DATE '2024-02-26' AND `day` < DATE '2024-03-12')) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;

MERGE INTO `_accrete`.`daily__1_present_user_id` AS _stored USING (
SELECT scan.`day`, g.`leaf`, scan.`in_user_id` AS `x`
FROM _accrete_scan_1 AS scan
JOIN `_accrete`.`daily__1_groups` AS g ON (g.`level` = 0) AND (IFNULL(NULLIF(TO_JSON_STRING(g.`key_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(scan.`key_1`), '-0'), '0'))
WHERE scan.`in_user_id` IS NOT NULL
) AS _new ON FALSE
WHEN NOT MATCHED BY SOURCE AND ((`day` >= DATE '2024-02-26' AND `day` < DATE '2024-03-12')) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;

MERGE INTO `_accrete`.`daily__1_notes_user_id` AS _stored USING (
WITH
-- Each leaf's value of each key, as the id of a group
_accrete_leaf_ids AS (
  SELECT `leaf`, MAX(CASE WHEN (`level` = 0) THEN `gid` END) AS `id_0`
  FROM `_accrete`.`daily__1_groups`
  GROUP BY `leaf`
),
-- The values of 0001-01-02 to 2024-03-11
_accrete_fresh AS (
  SELECT *
  FROM `_accrete`.`daily__1_present_user_id`
  WHERE (`day` >= DATE '0001-01-02' AND `day` < DATE '2024-03-12')
),
-- When they were in each leaf before
_accrete_earlier AS (
  SELECT *
  FROM `_accrete`.`daily__1_present_user_id`
  WHERE (`day` < DATE '0001-01-02')
    AND `x` IN (SELECT `x`
    FROM _accrete_fresh)
),
-- Both together
_accrete_appearances AS (
  SELECT *
  FROM _accrete_fresh
  UNION ALL
  SELECT MAX(earlier.`day`) AS `day`, `leaf`, `x`
  FROM _accrete_earlier AS earlier
  GROUP BY `leaf`, `x`
),
-- The keys in which each value never varies
_accrete_settled AS (
  SELECT
    appearances.`x`,
    CASE WHEN (MIN(leaf_ids.`id_0`) = MAX(leaf_ids.`id_0`)) THEN 1 ELSE 0 END AS `keys`
  FROM _accrete_appearances AS appearances
  JOIN _accrete_leaf_ids AS leaf_ids ON leaf_ids.`leaf` = appearances.`leaf`
  GROUP BY appearances.`x`
),
-- The values in their groups
_accrete_in_groups AS (
  SELECT appearances.`day`, appearances.`x`, (g.`gid` << 1) + COALESCE(settled.`keys`, 0) AS `gid`
  FROM _accrete_appearances AS appearances
  LEFT JOIN _accrete_settled AS settled ON settled.`x` = appearances.`x`
  JOIN `_accrete`.`daily__1_groups` AS g ON g.`leaf` = appearances.`leaf`
  WHERE (CAST(CASE WHEN g.`all_1` THEN 0 ELSE 1 END AS INT64) & COALESCE(settled.`keys`, 0)) = COALESCE(settled.`keys`, 0)
),
-- Each appearance, and the one before
_accrete_pairs AS (
  SELECT *, LAG(`day`) OVER (PARTITION BY `x`, `gid` ORDER BY `day`) AS `previous`
  FROM _accrete_in_groups
),
-- The pairs, counted
_accrete_counted AS (
  SELECT `day`, `gid`, `previous`, SUM(1) AS `n`
  FROM _accrete_pairs
  WHERE `day` >= DATE '0001-01-02'
    AND ((`previous` IS NULL) OR (`previous` < `day`))
  GROUP BY `day`, `gid`, `previous`
),
-- The pairs that count
_accrete_linked AS (
  SELECT counted.`day`, wider.`gid`, counted.`previous`, counted.`n`
  FROM _accrete_counted AS counted
  JOIN `_accrete`.`daily__1_groups` AS g ON (g.`gid` = (counted.`gid` >> 1)) AND (g.`gid` = ((g.`leaf` * 2) + g.`level`))
  JOIN `_accrete`.`daily__1_groups` AS wider ON wider.`leaf` = g.`leaf`
  WHERE (CAST(CASE WHEN wider.`all_1` THEN 0 ELSE 1 END AS INT64) | (counted.`gid` & 1)) = CAST(CASE WHEN g.`all_1` THEN 0 ELSE 1 END AS INT64)
)
SELECT `day`, `gid`, `previous`, CAST(SUM(linked.`n`) AS INT64) AS `n`
FROM _accrete_linked AS linked
GROUP BY `day`, `gid`, `previous`
) AS _new ON FALSE
WHEN NOT MATCHED BY SOURCE AND ((`day` >= DATE '0001-01-02' AND `day` < DATE '2024-03-12')) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;

SELECT
  (SELECT COUNT(*) AS `n`
  FROM `_accrete`.`daily__1_groups`
  WHERE `gid` = ((`leaf` * 2) + `level`)) AS `all_groups`,
  (SELECT COUNT(*) AS `n`
  FROM `_accrete`.`daily__1_days`) AS `all_days`
FROM (
  SELECT 1 AS one
) AS _accrete_rows;

CREATE OR REPLACE TABLE _accrete_totals_4 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
WITH
-- Days that enter
_accrete_delta AS (
  SELECT
    g.`gid`,
    GREATEST(CAST(DATE_DIFF(d.`day`, DATE '1970-01-01', DAY) AS INT64), 19779) AS `period`,
    d.`count_amount` AS `count_amount_7d`,
    CASE WHEN (d.`day` >= DATE '2024-02-26') THEN d.`count_amount` END AS `count_amount_now`,
    CAST(NULL AS INT64) AS `distinct_user_id_7d`,
    CAST(NULL AS INT64) AS `distinct_user_id_now`,
    CAST(NULL AS NUMERIC) AS `min_amount_7d`,
    CASE WHEN (d.`day` >= DATE '2024-02-26') THEN d.`min_amount` END AS `min_amount_now`,
    d.`row_count` AS `row_count_7d`,
    CASE WHEN (d.`day` >= DATE '2024-02-26') THEN d.`row_count` END AS `row_count_now`,
    d.`sum_amount` AS `sum_amount_7d`,
    CASE WHEN (d.`day` >= DATE '2024-02-26') THEN d.`sum_amount` END AS `sum_amount_now`
  FROM `_accrete`.`daily__1_days` AS d
  JOIN `_accrete`.`daily__1_groups` AS g ON g.`leaf` = d.`leaf`
  WHERE (d.`day` >= DATE '2024-02-20' AND d.`day` < DATE '2024-03-12')
),
-- Days that leave 7d
_accrete_delta2 AS (
  SELECT
    g.`gid`,
    GREATEST(CAST(DATE_DIFF(DATE_ADD(d.`day`, INTERVAL 7 DAY), DATE '1970-01-01', DAY) AS INT64), 19779) AS `period`,
    (-d.`count_amount`) AS `count_amount_7d`,
    CAST(NULL AS INT64) AS `count_amount_now`,
    CAST(NULL AS INT64) AS `distinct_user_id_7d`,
    CAST(NULL AS INT64) AS `distinct_user_id_now`,
    CAST(NULL AS NUMERIC) AS `min_amount_7d`,
    CAST(NULL AS NUMERIC) AS `min_amount_now`,
    (-d.`row_count`) AS `row_count_7d`,
    CAST(NULL AS INT64) AS `row_count_now`,
    (-d.`sum_amount`) AS `sum_amount_7d`,
    CAST(NULL AS NUMERIC) AS `sum_amount_now`
  FROM `_accrete`.`daily__1_days` AS d
  JOIN `_accrete`.`daily__1_groups` AS g ON g.`leaf` = d.`leaf`
  WHERE (d.`day` >= DATE '2024-02-20' AND d.`day` < DATE '2024-03-05')
),
-- The periods whose 7d holds each day
_accrete_held AS (
  SELECT
    g.`gid`,
    GREATEST(CAST(DATE_DIFF(d.`day`, DATE '1970-01-01', DAY) AS INT64), 19779) AS `first_period`,
    CASE WHEN (d.`day` >= DATE '2024-03-05') THEN 19793 ELSE (CAST(DATE_DIFF(DATE_ADD(d.`day`, INTERVAL 7 DAY), DATE '1970-01-01', DAY) AS INT64) - 1) END AS `last_period`,
    d.`min_amount` AS `min_amount_7d`
  FROM `_accrete`.`daily__1_days` AS d
  JOIN `_accrete`.`daily__1_groups` AS g ON g.`leaf` = d.`leaf`
  WHERE (d.`day` >= DATE '2024-02-20' AND d.`day` < DATE '2024-03-12')
),
-- Days that go to the same periods, merged
_accrete_merged AS (
  SELECT `gid`, `first_period`, `last_period`, MIN(held.`min_amount_7d`) AS `min_amount_7d`
  FROM _accrete_held AS held
  WHERE `first_period` <= `last_period`
  GROUP BY `gid`, `first_period`, `last_period`
),
-- Once for each of those periods
_accrete_in_periods AS (
  SELECT * FROM _accrete_merged CROSS JOIN UNNEST(GENERATE_ARRAY(`first_period`, `last_period`)) AS `period`
),
-- What 7d merges afresh
_accrete_delta3 AS (
  SELECT
    `gid`,
    `period`,
    CAST(NULL AS INT64) AS `count_amount_7d`,
    CAST(NULL AS INT64) AS `count_amount_now`,
    CAST(NULL AS INT64) AS `distinct_user_id_7d`,
    CAST(NULL AS INT64) AS `distinct_user_id_now`,
    `min_amount_7d`,
    CAST(NULL AS NUMERIC) AS `min_amount_now`,
    CAST(NULL AS INT64) AS `row_count_7d`,
    CAST(NULL AS INT64) AS `row_count_now`,
    CAST(NULL AS NUMERIC) AS `sum_amount_7d`,
    CAST(NULL AS NUMERIC) AS `sum_amount_now`
  FROM _accrete_in_periods
),
-- Values that are new to a window
_accrete_delta4 AS (
  SELECT
    `gid`,
    GREATEST(CAST(DATE_DIFF(`day`, DATE '1970-01-01', DAY) AS INT64), 19779) AS `period`,
    CAST(NULL AS INT64) AS `count_amount_7d`,
    CAST(NULL AS INT64) AS `count_amount_now`,
    CASE WHEN ((`previous` IS NULL) OR (`previous` < DATE '2024-02-20') OR (DATE_ADD(`previous`, INTERVAL 7 DAY) <= `day`)) THEN `n` END AS `distinct_user_id_7d`,
    CASE WHEN ((`day` >= DATE '2024-02-26') AND ((`previous` IS NULL) OR (`previous` < DATE '2024-02-26') OR (DATE_ADD(`previous`, INTERVAL 1 DAY) <= `day`))) THEN `n` END AS `distinct_user_id_now`,
    CAST(NULL AS NUMERIC) AS `min_amount_7d`,
    CAST(NULL AS NUMERIC) AS `min_amount_now`,
    CAST(NULL AS INT64) AS `row_count_7d`,
    CAST(NULL AS INT64) AS `row_count_now`,
    CAST(NULL AS NUMERIC) AS `sum_amount_7d`,
    CAST(NULL AS NUMERIC) AS `sum_amount_now`
  FROM `_accrete`.`daily__1_notes_user_id`
  WHERE (`day` >= DATE '2024-02-20' AND `day` < DATE '2024-03-12')
),
-- Days that leave 7d
_accrete_delta5 AS (
  SELECT
    `gid`,
    GREATEST(CAST(DATE_DIFF(DATE_ADD(`day`, INTERVAL 7 DAY), DATE '1970-01-01', DAY) AS INT64), 19779) AS `period`,
    CAST(NULL AS INT64) AS `count_amount_7d`,
    CAST(NULL AS INT64) AS `count_amount_now`,
    (-`n`) AS `distinct_user_id_7d`,
    CAST(NULL AS INT64) AS `distinct_user_id_now`,
    CAST(NULL AS NUMERIC) AS `min_amount_7d`,
    CAST(NULL AS NUMERIC) AS `min_amount_now`,
    CAST(NULL AS INT64) AS `row_count_7d`,
    CAST(NULL AS INT64) AS `row_count_now`,
    CAST(NULL AS NUMERIC) AS `sum_amount_7d`,
    CAST(NULL AS NUMERIC) AS `sum_amount_now`
  FROM `_accrete`.`daily__1_notes_user_id`
  WHERE (`day` >= DATE '2024-02-20' AND `day` < DATE '2024-03-05')
),
-- Values that stay in 7d by a later day
_accrete_delta6 AS (
  SELECT
    `gid`,
    GREATEST(CAST(DATE_DIFF(DATE_ADD(`previous`, INTERVAL 7 DAY), DATE '1970-01-01', DAY) AS INT64), 19779) AS `period`,
    CAST(NULL AS INT64) AS `count_amount_7d`,
    CAST(NULL AS INT64) AS `count_amount_now`,
    `n` AS `distinct_user_id_7d`,
    CAST(NULL AS INT64) AS `distinct_user_id_now`,
    CAST(NULL AS NUMERIC) AS `min_amount_7d`,
    CAST(NULL AS NUMERIC) AS `min_amount_now`,
    CAST(NULL AS INT64) AS `row_count_7d`,
    CAST(NULL AS INT64) AS `row_count_now`,
    CAST(NULL AS NUMERIC) AS `sum_amount_7d`,
    CAST(NULL AS NUMERIC) AS `sum_amount_now`
  FROM `_accrete`.`daily__1_notes_user_id`
  WHERE (`day` >= DATE '2024-02-20' AND `day` < DATE '2024-03-12')
    AND (`previous` >= DATE '2024-02-20' AND `previous` < DATE '2024-03-05')
    AND DATE_ADD(`previous`, INTERVAL 7 DAY) > `day`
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
    `gid`,
    `period`,
    CAST(SUM(deltas.`count_amount_7d`) AS INT64) AS `count_amount_7d`,
    CAST(SUM(deltas.`count_amount_now`) AS INT64) AS `count_amount_now`,
    CAST(SUM(deltas.`distinct_user_id_7d`) AS INT64) AS `distinct_user_id_7d`,
    CAST(SUM(deltas.`distinct_user_id_now`) AS INT64) AS `distinct_user_id_now`,
    MIN(deltas.`min_amount_7d`) AS `min_amount_7d`,
    MIN(deltas.`min_amount_now`) AS `min_amount_now`,
    CAST(SUM(deltas.`row_count_7d`) AS INT64) AS `row_count_7d`,
    CAST(SUM(deltas.`row_count_now`) AS INT64) AS `row_count_now`,
    CAST(SUM(deltas.`sum_amount_7d`) AS NUMERIC) AS `sum_amount_7d`,
    CAST(SUM(deltas.`sum_amount_now`) AS NUMERIC) AS `sum_amount_now`
  FROM _accrete_deltas AS deltas
  GROUP BY `gid`, `period`
)
SELECT
  `gid`,
  `period`,
  CAST(SUM(changes.`count_amount_7d`) OVER (PARTITION BY `gid` ORDER BY `period` ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS INT64) AS `count_amount_7d`,
  `count_amount_now`,
  CAST(SUM(changes.`distinct_user_id_7d`) OVER (PARTITION BY `gid` ORDER BY `period` ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS INT64) AS `distinct_user_id_7d`,
  `distinct_user_id_now`,
  `min_amount_7d`,
  `min_amount_now`,
  CAST(SUM(changes.`row_count_7d`) OVER (PARTITION BY `gid` ORDER BY `period` ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS INT64) AS `row_count_7d`,
  `row_count_now`,
  CAST(SUM(changes.`sum_amount_7d`) OVER (PARTITION BY `gid` ORDER BY `period` ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS NUMERIC) AS `sum_amount_7d`,
  `sum_amount_now`,
  LEAD(`period`) OVER (PARTITION BY `gid` ORDER BY `period`) AS `next_period`
FROM _accrete_changes AS changes;

MERGE INTO `analytics`.`daily` AS _stored USING (
WITH
-- The groups that have a row, and until when nothing changes for them
_accrete_lasting AS (
  SELECT
    *,
    CASE WHEN (`row_count_7d` > 0) THEN COALESCE((`next_period` - 1), 19793) ELSE `period` END AS `last_period`
  FROM _accrete_totals_4
  WHERE ((`row_count_now` > 0) OR (`row_count_7d` > 0))
),
-- Once for each of those periods
_accrete_repeated AS (
  SELECT * FROM _accrete_lasting CROSS JOIN UNNEST(GENERATE_ARRAY(`period`, `last_period`)) AS `each_period`
),
-- Only running values last beyond their period
_accrete_cells AS (
  SELECT
    `gid`,
    `each_period` AS `period`,
    `count_amount_7d`,
    CASE WHEN (`each_period` = repeated.`period`) THEN repeated.`count_amount_now` END AS `count_amount_now`,
    `distinct_user_id_7d`,
    CASE WHEN (`each_period` = repeated.`period`) THEN repeated.`distinct_user_id_now` END AS `distinct_user_id_now`,
    CASE WHEN (`each_period` = repeated.`period`) THEN repeated.`min_amount_7d` END AS `min_amount_7d`,
    CASE WHEN (`each_period` = repeated.`period`) THEN repeated.`min_amount_now` END AS `min_amount_now`,
    `row_count_7d`,
    CASE WHEN (`each_period` = repeated.`period`) THEN repeated.`row_count_now` END AS `row_count_now`,
    `sum_amount_7d`,
    CASE WHEN (`each_period` = repeated.`period`) THEN repeated.`sum_amount_now` END AS `sum_amount_now`
  FROM _accrete_repeated AS repeated
)
SELECT
  DATE_ADD(DATE '1970-01-01', INTERVAL cells.`period` DAY) AS `period_start`,
  CASE WHEN g.`all_1` THEN 'all' ELSE g.`key_1` END AS `region`,
  (CASE WHEN (cells.`count_amount_now` > 0) THEN cells.`sum_amount_now` END) AS `total`,
  (CASE WHEN (cells.`count_amount_7d` > 0) THEN cells.`sum_amount_7d` END) AS `total_7d`,
  (CAST(COALESCE(cells.`distinct_user_id_now`, 0) AS INT64)) AS `users`,
  (CAST(COALESCE(cells.`distinct_user_id_7d`, 0) AS INT64)) AS `users_7d`,
  (cells.`min_amount_now`) AS `low`,
  (cells.`min_amount_7d`) AS `low_7d`
FROM _accrete_cells AS cells
JOIN `_accrete`.`daily__1_groups` AS g ON (g.`gid` = cells.`gid`) AND (g.`gid` = ((g.`leaf` * 2) + g.`level`))
) AS _new ON FALSE
WHEN NOT MATCHED BY SOURCE AND ((`period_start` >= DATE '2024-02-26' AND `period_start` < DATE '2024-03-12')) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;

-- Through the API: drop _accrete.daily__1_checkpoint;

-- Through the API: create _accrete.daily__1_checkpoint (gid INT64, count_amount_7d INT64, distinct_user_id_7d INT64, row_count_7d INT64, sum_amount_7d NUMERIC);

INSERT INTO `_accrete`.`daily__1_checkpoint`
SELECT `gid`, `count_amount_7d`, `distinct_user_id_7d`, `row_count_7d`, `sum_amount_7d`
FROM _accrete_totals_4
WHERE `row_count_7d` > 0
  AND `period` <= 19793
  AND ((`next_period` IS NULL) OR (`next_period` > 19793));

-- Through the API: create _accrete.activity__1_groups (leaf INT64, level INT64, gid INT64, key_1 INT64, all_1 BOOL);

-- Through the API: create _accrete.activity__1_days (day DATE, leaf INT64, row_count INT64);

-- Through the API: create analytics.activity (snapshot_date DATE, user_id INT64, first_active DATE, last_active DATE, periods_since_active INT64, state STRING, is_active BOOL, is_active_7d BOOL, days_active_7d INT64, activity_array ARRAY<INT64>, activity_bits INT64, n INT64, n_7d INT64, n_array ARRAY<INT64>);

CREATE OR REPLACE TABLE _accrete_scan_5 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
WITH
-- The rows of events for 2024-02-26 to 2024-03-11
_accrete_base AS (
  SELECT *, `happened` AS `_accrete_time`, DATE((`happened`), 'America/New_York') AS `_accrete_day`
  FROM (
    SELECT * FROM `raw`.`events` AS source_rows WHERE `happened` >= TIMESTAMP '2024-02-26 05:00:00+00' AND `happened` < TIMESTAMP '2024-03-12 04:00:00+00'
  ) AS _accrete_rows
),
-- What the keys and the aggregates take from each row
_accrete_inputs AS (
  SELECT `_accrete_day` AS `day`, `user_id` AS `key_1`
  FROM _accrete_base
)
SELECT
  `day`,
  `key_1`,
  CAST(COUNT(*) AS INT64) AS `row_count`,
  (CAST(FARM_FINGERPRINT(TO_JSON_STRING(STRUCT(`key_1` AS f0))) AS BIGNUMERIC) * COUNT(*)) AS `row_hash`
FROM _accrete_inputs
GROUP BY `day`, `key_1`;

SELECT 1 AS `found`
FROM _accrete_scan_5 AS scan
LEFT JOIN (
  SELECT *
  FROM `_accrete`.`activity__1_groups`
  WHERE `level` = 0
) AS g ON (IFNULL(NULLIF(TO_JSON_STRING(g.`key_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(scan.`key_1`), '-0'), '0'))
WHERE g.`leaf` IS NULL
  AND ((scan.`key_1` IS NULL) OR (scan.`key_1` < 0) OR (scan.`key_1` > 9223372036854775807))
LIMIT 1;

CREATE OR REPLACE TABLE _accrete_added_6 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
WITH
-- The grouping sets
_accrete_levels AS (
  SELECT * FROM UNNEST([STRUCT(0 AS `level`, FALSE AS `all_1`)])
),
-- Keys that have no id yet
_accrete_unknown_keys AS (
  SELECT scan.`key_1`
  FROM _accrete_scan_5 AS scan
  LEFT JOIN (
    SELECT *
    FROM `_accrete`.`activity__1_groups`
    WHERE `level` = 0
  ) AS g ON (IFNULL(NULLIF(TO_JSON_STRING(g.`key_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(scan.`key_1`), '-0'), '0'))
  WHERE g.`leaf` IS NULL
    AND ((scan.`key_1` IS NULL) OR (scan.`key_1` < 0) OR (scan.`key_1` > 9223372036854775807))
  GROUP BY scan.`key_1`
),
-- Their ids
_accrete_leaves AS (
  SELECT
    *,
    CAST(((SELECT COALESCE(MAX(g.`leaf`), 0) AS `leaf`
    FROM `_accrete`.`activity__1_groups` AS g) + ROW_NUMBER() OVER (ORDER BY `key_1`)) AS INT64) AS `leaf`
  FROM _accrete_unknown_keys
),
-- Each new leaf in each set
_accrete_members AS (
  SELECT
    leaves.*, levels.*,
    CASE WHEN (NOT levels.`all_1`) THEN leaves.`key_1` END AS `kept_0`,
    (leaves.`leaf` * 1) + levels.`level` AS `gid`
  FROM _accrete_leaves AS leaves
  CROSS JOIN _accrete_levels AS levels
)
SELECT `leaf`, CAST(members.`level` AS INT64) AS `level`, `gid`, `key_1`, `all_1`
FROM _accrete_members AS members;

INSERT INTO `_accrete`.`activity__1_groups`
SELECT *
FROM _accrete_added_6;

SELECT `day`, SUM(`row_count`) AS `n`, SUM(`row_hash`) AS `h`
FROM _accrete_scan_5
GROUP BY `day`;

MERGE INTO `_accrete`.`activity__1_days` AS _stored USING (
SELECT
  scan.`day`,
  CASE WHEN (g.`leaf` IS NULL) THEN ((-1) - CAST(scan.`key_1` AS INT64)) ELSE g.`leaf` END AS `leaf`,
  scan.`row_count`
FROM _accrete_scan_5 AS scan
LEFT JOIN `_accrete`.`activity__1_groups` AS g ON (g.`level` = 0) AND (IFNULL(NULLIF(TO_JSON_STRING(g.`key_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(scan.`key_1`), '-0'), '0'))
WHERE ((g.`leaf` IS NOT NULL) OR (NOT ((scan.`key_1` IS NULL) OR (scan.`key_1` < 0) OR (scan.`key_1` > 9223372036854775807))))
) AS _new ON FALSE
WHEN NOT MATCHED BY SOURCE AND ((`day` >= DATE '2024-02-26' AND `day` < DATE '2024-03-12')) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;

SELECT
  (SELECT COUNT(*) AS `n`
  FROM (
    SELECT `leaf`
    FROM `_accrete`.`activity__1_days`
    WHERE (`day` IS NOT NULL)
    GROUP BY `leaf`
  ) AS _accrete_rows) AS `all_groups`,
  (SELECT COUNT(*) AS `n`
  FROM `_accrete`.`activity__1_days`) AS `all_days`
FROM (
  SELECT 1 AS one
) AS _accrete_rows;

SELECT (CAST(COALESCE(CAST(NULL AS INT64), 0) AS INT64)) AS `idle_0`
FROM (
  SELECT 1 AS one
) AS _accrete_rows;

CREATE OR REPLACE TABLE _accrete_totals_7 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
WITH
-- Days that enter
_accrete_delta AS (
  SELECT
    `leaf` AS `gid`,
    GREATEST(CAST(DATE_DIFF(`day`, DATE '1970-01-01', DAY) AS INT64), 19779) AS `period`,
    CASE WHEN (`day` >= DATE '2024-02-20') THEN CAST(1 AS INT64) END AS `active_days_7d`,
    `day` AS `first_day_all_time`,
    `day` AS `last_day_all_time`,
    CASE WHEN (`day` >= DATE '2024-02-20') THEN `row_count` END AS `row_count_7d`,
    `row_count` AS `row_count_all_time`,
    CASE WHEN (`day` >= DATE '2024-02-26') THEN `row_count` END AS `row_count_now`
  FROM `_accrete`.`activity__1_days`
  WHERE (`day` < DATE '2024-03-11')
),
-- Days that leave 7d
_accrete_delta2 AS (
  SELECT
    `leaf` AS `gid`,
    GREATEST(CAST(DATE_DIFF(DATE_ADD(`day`, INTERVAL 7 DAY), DATE '1970-01-01', DAY) AS INT64), 19779) AS `period`,
    (-CAST(1 AS INT64)) AS `active_days_7d`,
    CAST(NULL AS DATE) AS `first_day_all_time`,
    CAST(NULL AS DATE) AS `last_day_all_time`,
    (-`row_count`) AS `row_count_7d`,
    CAST(NULL AS INT64) AS `row_count_all_time`,
    CAST(NULL AS INT64) AS `row_count_now`
  FROM `_accrete`.`activity__1_days`
  WHERE (`day` >= DATE '2024-02-20' AND `day` < DATE '2024-03-04')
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
    `gid`,
    `period`,
    CAST(SUM(deltas.`active_days_7d`) AS INT64) AS `active_days_7d`,
    MIN(deltas.`first_day_all_time`) AS `first_day_all_time`,
    MAX(deltas.`last_day_all_time`) AS `last_day_all_time`,
    CAST(SUM(deltas.`row_count_7d`) AS INT64) AS `row_count_7d`,
    CAST(SUM(deltas.`row_count_all_time`) AS INT64) AS `row_count_all_time`,
    CAST(SUM(deltas.`row_count_now`) AS INT64) AS `row_count_now`
  FROM _accrete_deltas AS deltas
  GROUP BY `gid`, `period`
)
SELECT
  `gid`,
  `period`,
  CAST(SUM(changes.`active_days_7d`) OVER (PARTITION BY `gid` ORDER BY `period` ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS INT64) AS `active_days_7d`,
  MIN(changes.`first_day_all_time`) OVER (PARTITION BY `gid` ORDER BY `period` ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS `first_day_all_time`,
  MAX(changes.`last_day_all_time`) OVER (PARTITION BY `gid` ORDER BY `period` ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS `last_day_all_time`,
  CAST(SUM(changes.`row_count_7d`) OVER (PARTITION BY `gid` ORDER BY `period` ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS INT64) AS `row_count_7d`,
  CAST(SUM(changes.`row_count_all_time`) OVER (PARTITION BY `gid` ORDER BY `period` ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS INT64) AS `row_count_all_time`,
  `row_count_now`,
  LEAD(`period`) OVER (PARTITION BY `gid` ORDER BY `period`) AS `next_period`
FROM _accrete_changes AS changes;

MERGE INTO `analytics`.`activity` AS _stored USING (
WITH
-- Days that enter
_accrete_delta AS (
  SELECT
    `leaf` AS `gid`,
    GREATEST(CAST(DATE_DIFF(`day`, DATE '1970-01-01', DAY) AS INT64), 19778) AS `period`,
    `row_count` AS `row_count_now`
  FROM `_accrete`.`activity__1_days`
  WHERE (`day` >= DATE '2024-02-25' AND `day` < DATE '2024-03-11')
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
  WHERE `row_count_now` > 0
),
-- Their metrics
_accrete_placed AS (
  SELECT
    `gid`,
    `period`,
    CAST(COALESCE((CAST(COALESCE(`row_count_now`, 0) AS INT64)), 0) AS INT64) AS `values_0`,
    CAST(1 AS INT64) AS `ones`,
    `period` AS `periods`
  FROM _accrete_cells
),
-- Each entity's recent periods
_accrete_histories AS (
  SELECT
    `gid`,
    BIT_OR(CASE WHEN (((19792 - `period`) >= 0) AND ((19792 - `period`) < 63)) THEN ((CAST(1 AS INT64)) << ((19792 - `period`))) ELSE 0 END) AS `bits_0`,
    ARRAY_AGG(_accrete_rows.`values_0` IGNORE NULLS ORDER BY `period`) AS `values_0`,
    ARRAY_AGG(_accrete_rows.`ones` IGNORE NULLS ORDER BY `period`) AS `ones`,
    ARRAY_AGG(_accrete_rows.`periods` IGNORE NULLS ORDER BY `period`) AS `periods`
  FROM (
    SELECT * FROM _accrete_placed AS p
  ) AS _accrete_rows
  GROUP BY `gid`
),
-- The entities that have a row
_accrete_present AS (
  SELECT
    CASE WHEN ((`row_count_now` > 0) OR (`row_count_all_time` > 0)) THEN totals.`gid` END AS `gid`
  FROM _accrete_totals_7 AS totals
  GROUP BY CASE WHEN ((`row_count_now` > 0) OR (`row_count_all_time` > 0)) THEN totals.`gid` END
),
-- With their keys and histories
_accrete_entities AS (
  SELECT
    present.*,
    CASE WHEN (present.`gid` < 0) THEN CAST(((-1) - present.`gid`) AS INT64) ELSE g.`key_1` END AS `key_1`,
    COALESCE(histories.`bits_0`, 0) AS `bits_0`,
    histories.`values_0`,
    histories.`ones`,
    histories.`periods`
  FROM _accrete_present AS present
  LEFT JOIN `_accrete`.`activity__1_groups` AS g ON g.`gid` = present.`gid`
  LEFT JOIN _accrete_histories AS histories ON histories.`gid` = present.`gid`
),
-- With their arrays
_accrete_arrays AS (
  SELECT
    *,
    ARRAY(SELECT IFNULL(`ones`[SAFE_OFFSET(_at)], CAST(0 AS INT64)) FROM UNNEST(GENERATE_ARRAY(0, 14)) AS _back LEFT JOIN UNNEST(`periods`) AS _place WITH OFFSET AS _at ON _place = 19792 - _back ORDER BY _back) AS `activity`,
    ARRAY(SELECT IFNULL(`values_0`[SAFE_OFFSET(_at)], CAST('0' AS INT64)) FROM UNNEST(GENERATE_ARRAY(0, 14)) AS _back LEFT JOIN UNNEST(`periods`) AS _place WITH OFFSET AS _at ON _place = 19792 - _back ORDER BY _back) AS `array_0`
  FROM _accrete_entities
),
-- The totals with their entity's arrays
_accrete_whole AS (
  SELECT totals.*, arrays.`key_1`, arrays.`bits_0`, arrays.`activity`, arrays.`array_0`
  FROM _accrete_arrays AS arrays
  JOIN _accrete_totals_7 AS totals ON totals.`gid` = arrays.`gid`
),
-- The groups that have a row, and until when nothing changes for them
_accrete_lasting AS (
  SELECT
    *,
    CASE WHEN (`row_count_all_time` > 0) THEN COALESCE((`next_period` - 1), 19792) ELSE `period` END AS `last_period`
  FROM _accrete_whole
  WHERE ((`row_count_now` > 0) OR (`row_count_all_time` > 0))
),
-- Once for each of those periods
_accrete_repeated AS (
  SELECT * FROM _accrete_lasting CROSS JOIN UNNEST(GENERATE_ARRAY(`period`, `last_period`)) AS `each_period`
),
-- Only running values last beyond their period
_accrete_cells2 AS (
  SELECT
    `gid`,
    `each_period` AS `period`,
    `key_1`,
    `bits_0`,
    `activity`,
    `array_0`,
    `active_days_7d`,
    `first_day_all_time`,
    `last_day_all_time`,
    `row_count_7d`,
    `row_count_all_time`,
    CASE WHEN (`each_period` = repeated.`period`) THEN repeated.`row_count_now` END AS `row_count_now`
  FROM _accrete_repeated AS repeated
),
-- Each cell with the bits of its own active periods
_accrete_snapshots AS (
  SELECT
    *,
    CASE WHEN ((19792 - `period`) < 63) THEN (`bits_0` >> ((19792 - `period`))) END AS `bits`
  FROM _accrete_cells2
)
SELECT
  LEAST(DATE_ADD(DATE '1970-01-01', INTERVAL `period` DAY), DATE '2024-03-10') AS `snapshot_date`,
  `key_1` AS `user_id`,
  `first_day_all_time` AS `first_active`,
  `last_day_all_time` AS `last_active`,
  `period` - CAST(DATE_DIFF(`last_day_all_time`, DATE '1970-01-01', DAY) AS INT64) AS `periods_since_active`,
  CASE WHEN ((`period` - CAST(DATE_DIFF(`first_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) = 0) THEN 'new' WHEN ((`period` - CAST(DATE_DIFF(`last_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) > 1) THEN 'stale' WHEN ((`period` - CAST(DATE_DIFF(`last_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) = 1) THEN 'churned' WHEN ((`bits` & 2) = 2) THEN 'retained' ELSE 'resurrected' END AS `state`,
  (`period` - CAST(DATE_DIFF(`last_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) = 0 AS `is_active`,
  COALESCE(`active_days_7d`, 0) > 0 AS `is_active_7d`,
  COALESCE(`active_days_7d`, 0) AS `days_active_7d`,
  ARRAY_SLICE(`activity`, (19792 - `period`), ((19792 - `period`)) + (LEAST(((`period` - CAST(DATE_DIFF(`first_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) + 1), 3)) - 1) AS `activity_array`,
  `bits` & 7 AS `activity_bits`,
  (CAST(COALESCE(`row_count_now`, 0) AS INT64)) AS `n`,
  (CAST(COALESCE(`row_count_7d`, 0) AS INT64)) AS `n_7d`,
  ARRAY_SLICE(`array_0`, (19792 - `period`), ((19792 - `period`)) + (LEAST(((`period` - CAST(DATE_DIFF(`first_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) + 1), 3)) - 1) AS `n_array`
FROM _accrete_snapshots
) AS _new ON FALSE
WHEN NOT MATCHED BY SOURCE AND ((`snapshot_date` >= DATE '2024-02-26' AND `snapshot_date` < DATE '2024-03-11')) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;

-- Through the API: drop _accrete.activity__1_checkpoint;

-- Through the API: create _accrete.activity__1_checkpoint (gid INT64, active_days_7d INT64, first_day_all_time DATE, last_day_all_time DATE, row_count_7d INT64, row_count_all_time INT64);

INSERT INTO `_accrete`.`activity__1_checkpoint`
SELECT
  `gid`,
  `active_days_7d`,
  `first_day_all_time`,
  `last_day_all_time`,
  `row_count_7d`,
  `row_count_all_time`
FROM _accrete_totals_7
WHERE ((`row_count_7d` > 0) OR (`row_count_all_time` > 0))
  AND `period` <= 19792
  AND ((`next_period` IS NULL) OR (`next_period` > 19792));

CREATE OR REPLACE TABLE _accrete_totals_8 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
WITH
-- Days that enter
_accrete_delta AS (
  SELECT
    `leaf` AS `gid`,
    GREATEST(CAST(DATE_DIFF(`day`, DATE '1970-01-01', DAY) AS INT64), 19791) AS `period`,
    `row_count` AS `row_count_now`
  FROM `_accrete`.`activity__1_days`
  WHERE (`day` >= DATE '2024-03-09' AND `day` < DATE '2024-03-12')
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
  WHERE `row_count_now` > 0
),
-- Their metrics
_accrete_placed AS (
  SELECT
    `gid`,
    `period`,
    CAST(COALESCE((CAST(COALESCE(`row_count_now`, 0) AS INT64)), 0) AS INT64) AS `values_0`,
    CAST(1 AS INT64) AS `ones`,
    `period` AS `periods`
  FROM _accrete_cells
),
-- Each entity's recent periods
_accrete_histories AS (
  SELECT
    `gid`,
    BIT_OR(CASE WHEN (((19793 - `period`) >= 0) AND ((19793 - `period`) < 63)) THEN ((CAST(1 AS INT64)) << ((19793 - `period`))) ELSE 0 END) AS `bits_0`,
    ARRAY_AGG(_accrete_rows.`values_0` IGNORE NULLS ORDER BY `period`) AS `values_0`,
    ARRAY_AGG(_accrete_rows.`ones` IGNORE NULLS ORDER BY `period`) AS `ones`,
    ARRAY_AGG(_accrete_rows.`periods` IGNORE NULLS ORDER BY `period`) AS `periods`
  FROM (
    SELECT * FROM _accrete_placed AS p
  ) AS _accrete_rows
  GROUP BY `gid`
),
-- Days that enter
_accrete_delta2 AS (
  SELECT
    `leaf` AS `gid`,
    CAST(19793 AS INT64) AS `period`,
    CAST(1 AS INT64) AS `active_days_7d`,
    `day` AS `first_day_all_time`,
    `day` AS `last_day_all_time`,
    `row_count` AS `row_count_7d`,
    `row_count` AS `row_count_all_time`,
    `row_count` AS `row_count_now`
  FROM `_accrete`.`activity__1_days`
  WHERE (`day` >= DATE '2024-03-11' AND `day` < DATE '2024-03-12')
),
-- Days that leave 7d
_accrete_delta3 AS (
  SELECT
    `leaf` AS `gid`,
    CAST(19793 AS INT64) AS `period`,
    (-CAST(1 AS INT64)) AS `active_days_7d`,
    CAST(NULL AS DATE) AS `first_day_all_time`,
    CAST(NULL AS DATE) AS `last_day_all_time`,
    (-`row_count`) AS `row_count_7d`,
    CAST(NULL AS INT64) AS `row_count_all_time`,
    CAST(NULL AS INT64) AS `row_count_now`
  FROM `_accrete`.`activity__1_days`
  WHERE (`day` >= DATE '2024-03-04' AND `day` < DATE '2024-03-05')
),
-- The windows at the end of the period before
_accrete_delta4 AS (
  SELECT
    `gid`,
    CAST(19793 AS INT64) AS `period`,
    `active_days_7d`,
    `first_day_all_time`,
    `last_day_all_time`,
    `row_count_7d`,
    `row_count_all_time`,
    CAST(NULL AS INT64) AS `row_count_now`
  FROM `_accrete`.`activity__1_checkpoint`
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
    `gid`,
    `period`,
    CAST(SUM(deltas.`active_days_7d`) AS INT64) AS `active_days_7d`,
    MIN(deltas.`first_day_all_time`) AS `first_day_all_time`,
    MAX(deltas.`last_day_all_time`) AS `last_day_all_time`,
    CAST(SUM(deltas.`row_count_7d`) AS INT64) AS `row_count_7d`,
    CAST(SUM(deltas.`row_count_all_time`) AS INT64) AS `row_count_all_time`,
    CAST(SUM(deltas.`row_count_now`) AS INT64) AS `row_count_now`
  FROM _accrete_deltas2 AS deltas
  GROUP BY `gid`, `period`
)
SELECT
  windows.*,
  CASE WHEN (windows.`gid` < 0) THEN CAST(((-1) - windows.`gid`) AS INT64) ELSE g.`key_1` END AS `key_1`,
  COALESCE(histories.`bits_0`, 0) AS `bits_0`,
  histories.`values_0`,
  histories.`ones`,
  histories.`periods`
FROM _accrete_windows AS windows
LEFT JOIN `_accrete`.`activity__1_groups` AS g ON g.`gid` = windows.`gid`
LEFT JOIN _accrete_histories AS histories ON histories.`gid` = windows.`gid`;

MERGE INTO `analytics`.`activity` AS _stored USING (
WITH
-- All entities
_accrete_everyone AS (
  SELECT *
  FROM _accrete_totals_8
  WHERE `first_day_all_time` <= DATE '2024-03-09'
  UNION ALL
  SELECT *
  FROM _accrete_totals_8
  WHERE (NOT (`first_day_all_time` <= DATE '2024-03-09'))
),
-- With their arrays
_accrete_arrays AS (
  SELECT
    *,
    ARRAY(SELECT IFNULL(`ones`[SAFE_OFFSET(_at)], CAST(0 AS INT64)) FROM UNNEST(GENERATE_ARRAY(0, 2)) AS _back LEFT JOIN UNNEST(`periods`) AS _place WITH OFFSET AS _at ON _place = 19793 - _back ORDER BY _back) AS `activity`,
    ARRAY(SELECT IFNULL(`values_0`[SAFE_OFFSET(_at)], CAST('0' AS INT64)) FROM UNNEST(GENERATE_ARRAY(0, 2)) AS _back LEFT JOIN UNNEST(`periods`) AS _place WITH OFFSET AS _at ON _place = 19793 - _back ORDER BY _back) AS `array_0`
  FROM _accrete_everyone
),
-- The groups that have a row
_accrete_cells AS (
  SELECT *
  FROM _accrete_arrays
  WHERE ((`row_count_now` > 0) OR (`row_count_all_time` > 0))
),
-- Each cell with the bits of its own active periods
_accrete_snapshots AS (
  SELECT *, `bits_0` AS `bits`
  FROM _accrete_cells
)
SELECT
  LEAST(DATE_ADD(DATE '1970-01-01', INTERVAL `period` DAY), DATE '2024-03-11') AS `snapshot_date`,
  `key_1` AS `user_id`,
  `first_day_all_time` AS `first_active`,
  `last_day_all_time` AS `last_active`,
  `period` - CAST(DATE_DIFF(`last_day_all_time`, DATE '1970-01-01', DAY) AS INT64) AS `periods_since_active`,
  CASE WHEN ((`period` - CAST(DATE_DIFF(`first_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) = 0) THEN 'new' WHEN ((`period` - CAST(DATE_DIFF(`last_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) > 1) THEN 'stale' WHEN ((`period` - CAST(DATE_DIFF(`last_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) = 1) THEN 'churned' WHEN ((`bits` & 2) = 2) THEN 'retained' ELSE 'resurrected' END AS `state`,
  (`period` - CAST(DATE_DIFF(`last_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) = 0 AS `is_active`,
  COALESCE(`active_days_7d`, 0) > 0 AS `is_active_7d`,
  COALESCE(`active_days_7d`, 0) AS `days_active_7d`,
  CASE WHEN (`first_day_all_time` <= DATE '2024-03-09') THEN `activity` ELSE ARRAY_SLICE(`activity`, 0, 0 + (LEAST(((`period` - CAST(DATE_DIFF(`first_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) + 1), 3)) - 1) END AS `activity_array`,
  `bits` & 7 AS `activity_bits`,
  (CAST(COALESCE(`row_count_now`, 0) AS INT64)) AS `n`,
  (CAST(COALESCE(`row_count_7d`, 0) AS INT64)) AS `n_7d`,
  CASE WHEN (`first_day_all_time` <= DATE '2024-03-09') THEN `array_0` ELSE ARRAY_SLICE(`array_0`, 0, 0 + (LEAST(((`period` - CAST(DATE_DIFF(`first_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) + 1), 3)) - 1) END AS `n_array`
FROM _accrete_snapshots
) AS _new ON FALSE
WHEN NOT MATCHED BY SOURCE AND ((`snapshot_date` >= DATE '2024-03-11' AND `snapshot_date` < DATE '2024-03-12')) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;

-- Through the API: drop _accrete.activity__1_checkpoint;

-- Through the API: create _accrete.activity__1_checkpoint (gid INT64, active_days_7d INT64, first_day_all_time DATE, last_day_all_time DATE, row_count_7d INT64, row_count_all_time INT64, period INT64, bits_0 INT64, key_1 INT64, values_0 ARRAY<INT64>, ones ARRAY<INT64>, periods ARRAY<INT64>);

INSERT INTO `_accrete`.`activity__1_checkpoint`
SELECT
  `gid`,
  `active_days_7d`,
  `first_day_all_time`,
  `last_day_all_time`,
  `row_count_7d`,
  `row_count_all_time`,
  `period`,
  `bits_0`,
  `key_1`,
  `values_0`,
  `ones`,
  `periods`
FROM _accrete_totals_8
WHERE `first_day_all_time` <= DATE '2024-03-09'
UNION ALL
SELECT
  `gid`,
  `active_days_7d`,
  `first_day_all_time`,
  `last_day_all_time`,
  `row_count_7d`,
  `row_count_all_time`,
  `period`,
  `bits_0`,
  `key_1`,
  `values_0`,
  `ones`,
  `periods`
FROM _accrete_totals_8
WHERE (NOT (`first_day_all_time` <= DATE '2024-03-09'));

-- Through the API: create _accrete.history__1_history (key_1 INT64, value_1 STRING, is_deletion BOOL, valid_from TIMESTAMP, read_on DATE);

-- Through the API: create analytics.history (user_id INT64, city STRING, valid_from TIMESTAMP, valid_to TIMESTAMP, is_current BOOL);

CREATE OR REPLACE TABLE _accrete_changes_9 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
WITH
-- The rows of events for 2024-02-26 to 2024-03-11
_accrete_base AS (
  SELECT *, `happened` AS `_accrete_time`, DATE((`happened`), 'America/New_York') AS `_accrete_day`
  FROM (
    SELECT * FROM `raw`.`events` AS source_rows WHERE `happened` >= TIMESTAMP '2024-02-26 05:00:00+00' AND `happened` < TIMESTAMP '2024-03-12 04:00:00+00'
  ) AS _accrete_rows
),
-- What each row says about its key
_accrete_readings AS (
  SELECT
    `user_id` AS `key_1`,
    CASE WHEN (qty = 0) THEN NULL ELSE `city` END AS `value_1`,
    (id) AS `order_1`,
    CASE WHEN (qty = 0) THEN TRUE ELSE FALSE END AS `is_deletion`,
    _accrete_time AS `valid_from`,
    `_accrete_day` AS `read_on`,
    CAST(FARM_FINGERPRINT(TO_JSON_STRING(STRUCT((`user_id`) AS f0, (CASE WHEN (qty = 0) THEN NULL ELSE `city` END) AS f1, ((id)) AS f2, (CASE WHEN (qty = 0) THEN TRUE ELSE FALSE END) AS f3, (_accrete_time) AS f4))) AS BIGNUMERIC) AS `row_hash`
  FROM _accrete_base
),
-- Whether each is the greatest of its key and time
_accrete_ranked AS (
  SELECT
    *,
    RANK() OVER (PARTITION BY IFNULL(NULLIF(TO_JSON_STRING(`key_1`), '-0'), '0'), IFNULL(NULLIF(TO_JSON_STRING(`valid_from`), '-0'), '0') ORDER BY `order_1` DESC NULLS LAST) = 1 AS `wins`
  FROM _accrete_readings
)
SELECT
  `key_1`,
  `value_1`,
  `is_deletion`,
  `valid_from`,
  `read_on`,
  `wins`,
  COUNT(*) AS `row_count`,
  SUM(`row_hash`) AS `hash_sum`
FROM _accrete_ranked
GROUP BY `key_1`, `value_1`, `is_deletion`, `valid_from`, `read_on`, `wins`;

WITH
-- The first key and time with rows that differ
_accrete_first_conflict AS (
  SELECT `key_1`, `valid_from`
  FROM _accrete_changes_9
  WHERE `wins`
  GROUP BY `key_1`, `valid_from`
  HAVING COUNT(*) > 1
  ORDER BY `valid_from` NULLS LAST, `key_1` NULLS LAST
  LIMIT 1
)
SELECT `key_1`, `value_1`, `valid_from`, `is_deletion`
FROM (
  SELECT whole.*
  FROM (
    SELECT *
    FROM _accrete_changes_9
    WHERE `wins`
  ) AS whole
  JOIN _accrete_first_conflict AS chosen ON (IFNULL(NULLIF(TO_JSON_STRING(whole.`key_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(chosen.`key_1`), '-0'), '0')) AND (IFNULL(NULLIF(TO_JSON_STRING(whole.`valid_from`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(chosen.`valid_from`), '-0'), '0'))
) AS _accrete_rows
LIMIT 5;

SELECT `read_on`, SUM(`row_count`) AS `day_rows`, SUM(`hash_sum`) AS `day_hash`
FROM _accrete_changes_9
GROUP BY `read_on`;

MERGE INTO `_accrete`.`history__1_history` AS _stored USING (
SELECT `key_1`, `value_1`, `is_deletion`, `valid_from`, `read_on`
FROM _accrete_changes_9
WHERE `wins`
) AS _new ON FALSE
WHEN NOT MATCHED BY SOURCE AND ((`read_on` >= DATE '2024-02-26' AND `read_on` < DATE '2024-03-12')) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;

MERGE INTO `analytics`.`history` AS _stored USING (
WITH
-- Each change beside the one before it
_accrete_paired AS (
  SELECT
    `key_1`,
    `value_1`,
    `is_deletion`,
    `valid_from`,
    LAG(`is_deletion`) OVER (PARTITION BY IFNULL(NULLIF(TO_JSON_STRING(`key_1`), '-0'), '0') ORDER BY `valid_from`) AS `last_is_deletion`,
    LAG(`value_1`) OVER (PARTITION BY IFNULL(NULLIF(TO_JSON_STRING(`key_1`), '-0'), '0') ORDER BY `valid_from`) AS `last_value_1`
  FROM `_accrete`.`history__1_history`
  WHERE `read_on` <= DATE '2024-03-11'
),
-- The changes that alter something, each until the next
_accrete_turns AS (
  SELECT
    `key_1`,
    `value_1`,
    `is_deletion`,
    `valid_from`,
    LEAD(`valid_from`) OVER (PARTITION BY IFNULL(NULLIF(TO_JSON_STRING(`key_1`), '-0'), '0') ORDER BY `valid_from`) AS `valid_to`
  FROM _accrete_paired
  WHERE (NOT ((IFNULL(NULLIF(TO_JSON_STRING(`is_deletion`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(`last_is_deletion`), '-0'), '0')) AND (IFNULL(NULLIF(TO_JSON_STRING(`value_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(`last_value_1`), '-0'), '0'))))
),
-- A deletion ends a version and begins none
_accrete_versions AS (
  SELECT `key_1`, `value_1`, `valid_from`, `valid_to`
  FROM _accrete_turns
  WHERE (NOT `is_deletion`)
)
SELECT
  `key_1` AS `user_id`,
  `value_1` AS `city`,
  `valid_from`,
  COALESCE(versions.`valid_to`, TIMESTAMP '9999-12-31 05:00:00+00') AS `valid_to`,
  versions.`valid_to` IS NULL AS `is_current`
FROM _accrete_versions AS versions
) AS _new ON FALSE
WHEN NOT MATCHED BY SOURCE AND (TRUE) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;

-- One more day

WITH
-- The rows of events for 2024-03-12
_accrete_base AS (
  SELECT
    *,
    `happened` AS `_accrete_time`,
    DATE((`happened`), 'America/New_York') AS `_accrete_day`,
    GENERATE_UUID() AS `_accrete_row`
  FROM (
    SELECT * FROM `raw`.`events` AS source_rows WHERE `happened` >= TIMESTAMP '2024-03-12 04:00:00+00' AND `happened` < TIMESTAMP '2024-03-13 04:00:00+00'
  ) AS _accrete_rows
),
-- Join region
_accrete_join_1 AS (
  SELECT base.*, r.region FROM _accrete_base AS base LEFT JOIN `raw`.`regions` AS r ON r.city = base.city
)
SELECT COUNT(*) AS `copies`
FROM _accrete_join_1
WHERE `_accrete_row` IS NOT NULL
GROUP BY `_accrete_row`
HAVING COUNT(*) > 1
LIMIT 1;

CREATE OR REPLACE TABLE _accrete_scan_1 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
WITH
-- The rows of events for 2024-03-12
_accrete_base AS (
  SELECT *, `happened` AS `_accrete_time`, DATE((`happened`), 'America/New_York') AS `_accrete_day`
  FROM (
    SELECT * FROM `raw`.`events` AS source_rows WHERE `happened` >= TIMESTAMP '2024-03-12 04:00:00+00' AND `happened` < TIMESTAMP '2024-03-13 04:00:00+00'
  ) AS _accrete_rows
),
-- Join region
_accrete_join_1 AS (
  SELECT base.*, r.region FROM _accrete_base AS base LEFT JOIN `raw`.`regions` AS r ON r.city = base.city
),
-- The rows that count
_accrete_kept AS (
  SELECT *
  FROM _accrete_join_1
  WHERE `_accrete_time` IS NOT NULL
),
-- What the keys and the aggregates take from each row
_accrete_inputs AS (
  SELECT
    `_accrete_day` AS `day`,
    `region` AS `key_1`,
    (amount) AS `in_amount`,
    (user_id) AS `in_user_id`
  FROM _accrete_kept
)
SELECT
  DATE '2024-03-12' AS `day`,
  `key_1`,
  `in_user_id`,
  CAST(COUNT(`in_amount`) AS INT64) AS `count_amount`,
  CAST(MIN(`in_amount`) AS NUMERIC) AS `min_amount`,
  CAST(COUNT(*) AS INT64) AS `row_count`,
  CAST(SUM(`in_amount`) AS NUMERIC) AS `sum_amount`,
  SUM(CAST(FARM_FINGERPRINT(TO_JSON_STRING(STRUCT(`key_1` AS f0, `in_amount` AS f1, `in_user_id` AS f2))) AS BIGNUMERIC)) AS `row_hash`
FROM _accrete_inputs
GROUP BY `key_1`, `in_user_id`;

CREATE OR REPLACE TABLE _accrete_leaves_2 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
SELECT
  `day`,
  `key_1`,
  CAST(SUM(scan.`count_amount`) AS INT64) AS `count_amount`,
  MIN(scan.`min_amount`) AS `min_amount`,
  CAST(SUM(scan.`row_count`) AS INT64) AS `row_count`,
  CAST(SUM(scan.`sum_amount`) AS NUMERIC) AS `sum_amount`,
  SUM(scan.`row_hash`) AS `row_hash`
FROM _accrete_scan_1 AS scan
GROUP BY `day`, `key_1`;

SELECT 1 AS `found`
FROM _accrete_leaves_2 AS leaves
LEFT JOIN (
  SELECT *
  FROM `_accrete`.`daily__1_groups`
  WHERE `level` = 0
) AS g ON (IFNULL(NULLIF(TO_JSON_STRING(g.`key_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(leaves.`key_1`), '-0'), '0'))
WHERE g.`leaf` IS NULL
LIMIT 1;

SELECT `day`, SUM(`row_count`) AS `n`, SUM(`row_hash`) AS `h`
FROM _accrete_leaves_2
GROUP BY `day`;

MERGE INTO `_accrete`.`daily__1_days` AS _stored USING (
SELECT
  leaves.`day`,
  g.`leaf`,
  leaves.`count_amount`,
  leaves.`min_amount`,
  leaves.`row_count`,
  leaves.`sum_amount`
FROM _accrete_leaves_2 AS leaves
JOIN `_accrete`.`daily__1_groups` AS g ON (g.`level` = 0) AND (IFNULL(NULLIF(TO_JSON_STRING(g.`key_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(leaves.`key_1`), '-0'), '0'))
) AS _new ON FALSE
WHEN NOT MATCHED BY SOURCE AND ((`day` >= DATE '2024-03-12' AND `day` < DATE '2024-03-13')) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;

MERGE INTO `_accrete`.`daily__1_present_user_id` AS _stored USING (
SELECT scan.`day`, g.`leaf`, scan.`in_user_id` AS `x`
FROM _accrete_scan_1 AS scan
JOIN `_accrete`.`daily__1_groups` AS g ON (g.`level` = 0) AND (IFNULL(NULLIF(TO_JSON_STRING(g.`key_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(scan.`key_1`), '-0'), '0'))
WHERE scan.`in_user_id` IS NOT NULL
) AS _new ON FALSE
WHEN NOT MATCHED BY SOURCE AND ((`day` >= DATE '2024-03-12' AND `day` < DATE '2024-03-13')) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;

MERGE INTO `_accrete`.`daily__1_notes_user_id` AS _stored USING (
WITH
-- Each leaf's value of each key, as the id of a group
_accrete_leaf_ids AS (
  SELECT `leaf`, MAX(CASE WHEN (`level` = 0) THEN `gid` END) AS `id_0`
  FROM `_accrete`.`daily__1_groups`
  GROUP BY `leaf`
),
-- The values of 2024-03-12
_accrete_fresh AS (
  SELECT *
  FROM `_accrete`.`daily__1_present_user_id`
  WHERE (`day` >= DATE '2024-03-12' AND `day` < DATE '2024-03-13')
),
-- When they were in each leaf before
_accrete_earlier AS (
  SELECT *
  FROM `_accrete`.`daily__1_present_user_id`
  WHERE (`day` < DATE '2024-03-12')
    AND `x` IN (SELECT `x`
    FROM _accrete_fresh)
),
-- Both together
_accrete_appearances AS (
  SELECT *
  FROM _accrete_fresh
  UNION ALL
  SELECT MAX(earlier.`day`) AS `day`, `leaf`, `x`
  FROM _accrete_earlier AS earlier
  GROUP BY `leaf`, `x`
),
-- The keys in which each value never varies
_accrete_settled AS (
  SELECT
    appearances.`x`,
    CASE WHEN (MIN(leaf_ids.`id_0`) = MAX(leaf_ids.`id_0`)) THEN 1 ELSE 0 END AS `keys`
  FROM _accrete_appearances AS appearances
  JOIN _accrete_leaf_ids AS leaf_ids ON leaf_ids.`leaf` = appearances.`leaf`
  GROUP BY appearances.`x`
),
-- The values in their groups
_accrete_in_groups AS (
  SELECT appearances.`day`, appearances.`x`, (g.`gid` << 1) + COALESCE(settled.`keys`, 0) AS `gid`
  FROM _accrete_appearances AS appearances
  LEFT JOIN _accrete_settled AS settled ON settled.`x` = appearances.`x`
  JOIN `_accrete`.`daily__1_groups` AS g ON g.`leaf` = appearances.`leaf`
  WHERE (CAST(CASE WHEN g.`all_1` THEN 0 ELSE 1 END AS INT64) & COALESCE(settled.`keys`, 0)) = COALESCE(settled.`keys`, 0)
),
-- Each appearance, and the one before
_accrete_pairs AS (
  SELECT *, LAG(`day`) OVER (PARTITION BY `x`, `gid` ORDER BY `day`) AS `previous`
  FROM _accrete_in_groups
),
-- The pairs, counted
_accrete_counted AS (
  SELECT `day`, `gid`, `previous`, SUM(1) AS `n`
  FROM _accrete_pairs
  WHERE `day` >= DATE '2024-03-12'
    AND ((`previous` IS NULL) OR (`previous` < `day`))
  GROUP BY `day`, `gid`, `previous`
),
-- The pairs that count
_accrete_linked AS (
  SELECT counted.`day`, wider.`gid`, counted.`previous`, counted.`n`
  FROM _accrete_counted AS counted
  JOIN `_accrete`.`daily__1_groups` AS g ON (g.`gid` = (counted.`gid` >> 1)) AND (g.`gid` = ((g.`leaf` * 2) + g.`level`))
  JOIN `_accrete`.`daily__1_groups` AS wider ON wider.`leaf` = g.`leaf`
  WHERE (CAST(CASE WHEN wider.`all_1` THEN 0 ELSE 1 END AS INT64) | (counted.`gid` & 1)) = CAST(CASE WHEN g.`all_1` THEN 0 ELSE 1 END AS INT64)
)
SELECT `day`, `gid`, `previous`, CAST(SUM(linked.`n`) AS INT64) AS `n`
FROM _accrete_linked AS linked
GROUP BY `day`, `gid`, `previous`
) AS _new ON FALSE
WHEN NOT MATCHED BY SOURCE AND ((`day` >= DATE '2024-03-12' AND `day` < DATE '2024-03-13')) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;

CREATE OR REPLACE TABLE _accrete_totals_3 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
WITH
-- Days that enter
_accrete_delta AS (
  SELECT
    g.`gid`,
    CAST(19794 AS INT64) AS `period`,
    CASE WHEN (d.`day` >= DATE '2024-03-12') THEN d.`count_amount` END AS `count_amount_7d`,
    CASE WHEN (d.`day` >= DATE '2024-03-12') THEN d.`count_amount` END AS `count_amount_now`,
    CAST(NULL AS INT64) AS `distinct_user_id_7d`,
    CAST(NULL AS INT64) AS `distinct_user_id_now`,
    d.`min_amount` AS `min_amount_7d`,
    CASE WHEN (d.`day` >= DATE '2024-03-12') THEN d.`min_amount` END AS `min_amount_now`,
    CASE WHEN (d.`day` >= DATE '2024-03-12') THEN d.`row_count` END AS `row_count_7d`,
    CASE WHEN (d.`day` >= DATE '2024-03-12') THEN d.`row_count` END AS `row_count_now`,
    CASE WHEN (d.`day` >= DATE '2024-03-12') THEN d.`sum_amount` END AS `sum_amount_7d`,
    CASE WHEN (d.`day` >= DATE '2024-03-12') THEN d.`sum_amount` END AS `sum_amount_now`
  FROM `_accrete`.`daily__1_days` AS d
  JOIN `_accrete`.`daily__1_groups` AS g ON g.`leaf` = d.`leaf`
  WHERE (d.`day` >= DATE '2024-03-06' AND d.`day` < DATE '2024-03-13')
),
-- Days that leave 7d
_accrete_delta2 AS (
  SELECT
    g.`gid`,
    CAST(19794 AS INT64) AS `period`,
    (-d.`count_amount`) AS `count_amount_7d`,
    CAST(NULL AS INT64) AS `count_amount_now`,
    CAST(NULL AS INT64) AS `distinct_user_id_7d`,
    CAST(NULL AS INT64) AS `distinct_user_id_now`,
    CAST(NULL AS NUMERIC) AS `min_amount_7d`,
    CAST(NULL AS NUMERIC) AS `min_amount_now`,
    (-d.`row_count`) AS `row_count_7d`,
    CAST(NULL AS INT64) AS `row_count_now`,
    (-d.`sum_amount`) AS `sum_amount_7d`,
    CAST(NULL AS NUMERIC) AS `sum_amount_now`
  FROM `_accrete`.`daily__1_days` AS d
  JOIN `_accrete`.`daily__1_groups` AS g ON g.`leaf` = d.`leaf`
  WHERE (d.`day` >= DATE '2024-03-05' AND d.`day` < DATE '2024-03-06')
),
-- Values that are new to a window
_accrete_delta3 AS (
  SELECT
    `gid`,
    CAST(19794 AS INT64) AS `period`,
    CAST(NULL AS INT64) AS `count_amount_7d`,
    CAST(NULL AS INT64) AS `count_amount_now`,
    CASE WHEN ((`previous` IS NULL) OR (`previous` < DATE '2024-03-05') OR (DATE_ADD(`previous`, INTERVAL 7 DAY) <= `day`)) THEN `n` END AS `distinct_user_id_7d`,
    CASE WHEN ((`previous` IS NULL) OR (`previous` < DATE '2024-03-11') OR (DATE_ADD(`previous`, INTERVAL 1 DAY) <= `day`)) THEN `n` END AS `distinct_user_id_now`,
    CAST(NULL AS NUMERIC) AS `min_amount_7d`,
    CAST(NULL AS NUMERIC) AS `min_amount_now`,
    CAST(NULL AS INT64) AS `row_count_7d`,
    CAST(NULL AS INT64) AS `row_count_now`,
    CAST(NULL AS NUMERIC) AS `sum_amount_7d`,
    CAST(NULL AS NUMERIC) AS `sum_amount_now`
  FROM `_accrete`.`daily__1_notes_user_id`
  WHERE (`day` >= DATE '2024-03-12' AND `day` < DATE '2024-03-13')
),
-- Days that leave 7d
_accrete_delta4 AS (
  SELECT
    `gid`,
    CAST(19794 AS INT64) AS `period`,
    CAST(NULL AS INT64) AS `count_amount_7d`,
    CAST(NULL AS INT64) AS `count_amount_now`,
    (-`n`) AS `distinct_user_id_7d`,
    CAST(NULL AS INT64) AS `distinct_user_id_now`,
    CAST(NULL AS NUMERIC) AS `min_amount_7d`,
    CAST(NULL AS NUMERIC) AS `min_amount_now`,
    CAST(NULL AS INT64) AS `row_count_7d`,
    CAST(NULL AS INT64) AS `row_count_now`,
    CAST(NULL AS NUMERIC) AS `sum_amount_7d`,
    CAST(NULL AS NUMERIC) AS `sum_amount_now`
  FROM `_accrete`.`daily__1_notes_user_id`
  WHERE (`day` >= DATE '2024-03-05' AND `day` < DATE '2024-03-06')
),
-- Values that stay in 7d by a later day
_accrete_delta5 AS (
  SELECT
    `gid`,
    CAST(19794 AS INT64) AS `period`,
    CAST(NULL AS INT64) AS `count_amount_7d`,
    CAST(NULL AS INT64) AS `count_amount_now`,
    `n` AS `distinct_user_id_7d`,
    CAST(NULL AS INT64) AS `distinct_user_id_now`,
    CAST(NULL AS NUMERIC) AS `min_amount_7d`,
    CAST(NULL AS NUMERIC) AS `min_amount_now`,
    CAST(NULL AS INT64) AS `row_count_7d`,
    CAST(NULL AS INT64) AS `row_count_now`,
    CAST(NULL AS NUMERIC) AS `sum_amount_7d`,
    CAST(NULL AS NUMERIC) AS `sum_amount_now`
  FROM `_accrete`.`daily__1_notes_user_id`
  WHERE (`day` >= DATE '2024-03-05' AND `day` < DATE '2024-03-13')
    AND (`previous` >= DATE '2024-03-05' AND `previous` < DATE '2024-03-06')
    AND DATE_ADD(`previous`, INTERVAL 7 DAY) > `day`
),
-- The windows at the end of the period before
_accrete_delta6 AS (
  SELECT
    `gid`,
    CAST(19794 AS INT64) AS `period`,
    `count_amount_7d`,
    CAST(NULL AS INT64) AS `count_amount_now`,
    `distinct_user_id_7d`,
    CAST(NULL AS INT64) AS `distinct_user_id_now`,
    CAST(NULL AS NUMERIC) AS `min_amount_7d`,
    CAST(NULL AS NUMERIC) AS `min_amount_now`,
    `row_count_7d`,
    CAST(NULL AS INT64) AS `row_count_now`,
    `sum_amount_7d`,
    CAST(NULL AS NUMERIC) AS `sum_amount_now`
  FROM `_accrete`.`daily__1_checkpoint`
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
  `gid`,
  `period`,
  CAST(SUM(deltas.`count_amount_7d`) AS INT64) AS `count_amount_7d`,
  CAST(SUM(deltas.`count_amount_now`) AS INT64) AS `count_amount_now`,
  CAST(SUM(deltas.`distinct_user_id_7d`) AS INT64) AS `distinct_user_id_7d`,
  CAST(SUM(deltas.`distinct_user_id_now`) AS INT64) AS `distinct_user_id_now`,
  MIN(deltas.`min_amount_7d`) AS `min_amount_7d`,
  MIN(deltas.`min_amount_now`) AS `min_amount_now`,
  CAST(SUM(deltas.`row_count_7d`) AS INT64) AS `row_count_7d`,
  CAST(SUM(deltas.`row_count_now`) AS INT64) AS `row_count_now`,
  CAST(SUM(deltas.`sum_amount_7d`) AS NUMERIC) AS `sum_amount_7d`,
  CAST(SUM(deltas.`sum_amount_now`) AS NUMERIC) AS `sum_amount_now`
FROM _accrete_deltas AS deltas
GROUP BY `gid`, `period`;

MERGE INTO `analytics`.`daily` AS _stored USING (
WITH
-- The groups that have a row
_accrete_cells AS (
  SELECT *
  FROM _accrete_totals_3
  WHERE ((`row_count_now` > 0) OR (`row_count_7d` > 0))
)
SELECT
  DATE_ADD(DATE '1970-01-01', INTERVAL cells.`period` DAY) AS `period_start`,
  CASE WHEN g.`all_1` THEN 'all' ELSE g.`key_1` END AS `region`,
  (CASE WHEN (cells.`count_amount_now` > 0) THEN cells.`sum_amount_now` END) AS `total`,
  (CASE WHEN (cells.`count_amount_7d` > 0) THEN cells.`sum_amount_7d` END) AS `total_7d`,
  (CAST(COALESCE(cells.`distinct_user_id_now`, 0) AS INT64)) AS `users`,
  (CAST(COALESCE(cells.`distinct_user_id_7d`, 0) AS INT64)) AS `users_7d`,
  (cells.`min_amount_now`) AS `low`,
  (cells.`min_amount_7d`) AS `low_7d`
FROM _accrete_cells AS cells
JOIN `_accrete`.`daily__1_groups` AS g ON (g.`gid` = cells.`gid`) AND (g.`gid` = ((g.`leaf` * 2) + g.`level`))
) AS _new ON FALSE
WHEN NOT MATCHED BY SOURCE AND ((`period_start` >= DATE '2024-03-12' AND `period_start` < DATE '2024-03-13')) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;

MERGE INTO `_accrete`.`daily__1_checkpoint` AS _stored USING (
SELECT `gid`, `count_amount_7d`, `distinct_user_id_7d`, `row_count_7d`, `sum_amount_7d`
FROM _accrete_totals_3
WHERE `row_count_7d` > 0
) AS _new ON FALSE
WHEN NOT MATCHED BY SOURCE AND (TRUE) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;

CREATE OR REPLACE TABLE _accrete_scan_4 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
WITH
-- The rows of events for 2024-03-12
_accrete_base AS (
  SELECT *, `happened` AS `_accrete_time`, DATE((`happened`), 'America/New_York') AS `_accrete_day`
  FROM (
    SELECT * FROM `raw`.`events` AS source_rows WHERE `happened` >= TIMESTAMP '2024-03-12 04:00:00+00' AND `happened` < TIMESTAMP '2024-03-13 04:00:00+00'
  ) AS _accrete_rows
),
-- What the keys and the aggregates take from each row
_accrete_inputs AS (
  SELECT `_accrete_day` AS `day`, `user_id` AS `key_1`
  FROM _accrete_base
)
SELECT
  DATE '2024-03-12' AS `day`,
  `key_1`,
  CAST(COUNT(*) AS INT64) AS `row_count`,
  (CAST(FARM_FINGERPRINT(TO_JSON_STRING(STRUCT(`key_1` AS f0))) AS BIGNUMERIC) * COUNT(*)) AS `row_hash`
FROM _accrete_inputs
GROUP BY `key_1`;

SELECT 1 AS `found`
FROM _accrete_scan_4 AS scan
LEFT JOIN (
  SELECT *
  FROM `_accrete`.`activity__1_groups`
  WHERE `level` = 0
) AS g ON (IFNULL(NULLIF(TO_JSON_STRING(g.`key_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(scan.`key_1`), '-0'), '0'))
WHERE g.`leaf` IS NULL
  AND ((scan.`key_1` IS NULL) OR (scan.`key_1` < 0) OR (scan.`key_1` > 9223372036854775807))
LIMIT 1;

SELECT `day`, SUM(`row_count`) AS `n`, SUM(`row_hash`) AS `h`
FROM _accrete_scan_4
GROUP BY `day`;

MERGE INTO `_accrete`.`activity__1_days` AS _stored USING (
SELECT
  scan.`day`,
  CASE WHEN (g.`leaf` IS NULL) THEN ((-1) - CAST(scan.`key_1` AS INT64)) ELSE g.`leaf` END AS `leaf`,
  scan.`row_count`
FROM _accrete_scan_4 AS scan
LEFT JOIN `_accrete`.`activity__1_groups` AS g ON (g.`level` = 0) AND (IFNULL(NULLIF(TO_JSON_STRING(g.`key_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(scan.`key_1`), '-0'), '0'))
WHERE ((g.`leaf` IS NOT NULL) OR (NOT ((scan.`key_1` IS NULL) OR (scan.`key_1` < 0) OR (scan.`key_1` > 9223372036854775807))))
) AS _new ON FALSE
WHEN NOT MATCHED BY SOURCE AND ((`day` >= DATE '2024-03-12' AND `day` < DATE '2024-03-13')) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;

SELECT (CAST(COALESCE(CAST(NULL AS INT64), 0) AS INT64)) AS `idle_0`
FROM (
  SELECT 1 AS one
) AS _accrete_rows;

CREATE OR REPLACE TABLE _accrete_totals_5 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
WITH
-- Days that enter
_accrete_delta AS (
  SELECT
    `leaf` AS `gid`,
    CAST(19794 AS INT64) AS `period`,
    CAST(1 AS INT64) AS `active_days_7d`,
    `day` AS `first_day_all_time`,
    `day` AS `last_day_all_time`,
    `row_count` AS `row_count_7d`,
    `row_count` AS `row_count_all_time`,
    `row_count` AS `row_count_now`
  FROM `_accrete`.`activity__1_days`
  WHERE (`day` >= DATE '2024-03-12' AND `day` < DATE '2024-03-13')
),
-- Days that leave 7d
_accrete_delta2 AS (
  SELECT
    `leaf` AS `gid`,
    CAST(19794 AS INT64) AS `period`,
    (-CAST(1 AS INT64)) AS `active_days_7d`,
    CAST(NULL AS DATE) AS `first_day_all_time`,
    CAST(NULL AS DATE) AS `last_day_all_time`,
    (-`row_count`) AS `row_count_7d`,
    CAST(NULL AS INT64) AS `row_count_all_time`,
    CAST(NULL AS INT64) AS `row_count_now`
  FROM `_accrete`.`activity__1_days`
  WHERE (`day` >= DATE '2024-03-05' AND `day` < DATE '2024-03-06')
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
    `gid`,
    CAST(19794 AS INT64) AS `period`,
    `active_days_7d`,
    `first_day_all_time`,
    `last_day_all_time`,
    `row_count_7d`,
    `row_count_all_time`,
    CAST(NULL AS INT64) AS `row_count_now`
  FROM `_accrete`.`activity__1_checkpoint`
  WHERE (`gid` IN (SELECT `gid`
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
    `gid`,
    `period`,
    CAST(SUM(deltas.`active_days_7d`) AS INT64) AS `active_days_7d`,
    MIN(deltas.`first_day_all_time`) AS `first_day_all_time`,
    MAX(deltas.`last_day_all_time`) AS `last_day_all_time`,
    CAST(SUM(deltas.`row_count_7d`) AS INT64) AS `row_count_7d`,
    CAST(SUM(deltas.`row_count_all_time`) AS INT64) AS `row_count_all_time`,
    CAST(SUM(deltas.`row_count_now`) AS INT64) AS `row_count_now`
  FROM _accrete_deltas AS deltas
  GROUP BY `gid`, `period`
),
-- Their recent periods so far
_accrete_histories AS (
  SELECT `gid`, `period`, `bits_0`, `values_0`, `ones`, `periods`
  FROM `_accrete`.`activity__1_checkpoint`
  WHERE (`gid` IN (SELECT `gid`
    FROM _accrete_changed)) IS TRUE
)
SELECT
  changed.*,
  CASE WHEN (changed.`gid` < 0) THEN CAST(((-1) - changed.`gid`) AS INT64) ELSE g.`key_1` END AS `key_1`,
  CASE WHEN ((changed.`period` - histories.`period`) < 63) THEN (((histories.`bits_0` & ((CAST(9223372036854775807 AS INT64)) >> ((changed.`period` - histories.`period`))))) << ((changed.`period` - histories.`period`))) ELSE 0 END + CASE WHEN (changed.`row_count_now` > 0) THEN 1 ELSE 0 END AS `bits_0`,
  CASE WHEN (changed.`row_count_now` > 0) THEN ARRAY_CONCAT(ARRAY(SELECT _one FROM UNNEST(histories.`values_0`) AS _one WITH OFFSET AS _at WHERE histories.`periods`[OFFSET(_at)] >= 19792 ORDER BY _at), [CAST(COALESCE((CAST(COALESCE(changed.`row_count_now`, 0) AS INT64)), 0) AS INT64)]) ELSE histories.`values_0` END AS `values_0`,
  CASE WHEN (changed.`row_count_now` > 0) THEN ARRAY_CONCAT(ARRAY(SELECT _one FROM UNNEST(histories.`ones`) AS _one WITH OFFSET AS _at WHERE histories.`periods`[OFFSET(_at)] >= 19792 ORDER BY _at), [CAST(1 AS INT64)]) ELSE histories.`ones` END AS `ones`,
  CASE WHEN (changed.`row_count_now` > 0) THEN ARRAY_CONCAT(ARRAY(SELECT _one FROM UNNEST(histories.`periods`) AS _one WITH OFFSET AS _at WHERE histories.`periods`[OFFSET(_at)] >= 19792 ORDER BY _at), [changed.`period`]) ELSE histories.`periods` END AS `periods`
FROM _accrete_changed AS changed
LEFT JOIN `_accrete`.`activity__1_groups` AS g ON g.`gid` = changed.`gid`
LEFT JOIN _accrete_histories AS histories ON histories.`gid` = changed.`gid`;

MERGE INTO `analytics`.`activity` AS _stored USING (
WITH
-- All entities
_accrete_everyone AS (
  SELECT
    s.`gid`,
    CAST(19794 AS INT64) AS `period`,
    s.`active_days_7d`,
    s.`first_day_all_time`,
    s.`last_day_all_time`,
    s.`row_count_7d`,
    s.`row_count_all_time`,
    CAST(NULL AS INT64) AS `row_count_now`,
    s.`key_1`,
    CASE WHEN ((CAST(19794 AS INT64) - s.`period`) < 63) THEN (((s.`bits_0` & ((CAST(9223372036854775807 AS INT64)) >> ((CAST(19794 AS INT64) - s.`period`))))) << ((CAST(19794 AS INT64) - s.`period`))) ELSE 0 END AS `bits_0`,
    s.`values_0`,
    s.`ones`,
    s.`periods`
  FROM `_accrete`.`activity__1_checkpoint` AS s
  WHERE NOT EXISTS (SELECT 1 FROM _accrete_totals_5 AS totals WHERE totals.`gid` = s.`gid`)
  UNION ALL
  SELECT *
  FROM (
    SELECT *
    FROM _accrete_totals_5
    WHERE `first_day_all_time` <= DATE '2024-03-10'
    UNION ALL
    SELECT *
    FROM _accrete_totals_5
    WHERE (NOT (`first_day_all_time` <= DATE '2024-03-10'))
  ) AS _accrete_rows
),
-- With their arrays
_accrete_arrays AS (
  SELECT
    *,
    ARRAY(SELECT IFNULL(`ones`[SAFE_OFFSET(_at)], CAST(0 AS INT64)) FROM UNNEST(GENERATE_ARRAY(0, 2)) AS _back LEFT JOIN UNNEST(`periods`) AS _place WITH OFFSET AS _at ON _place = 19794 - _back ORDER BY _back) AS `activity`,
    ARRAY(SELECT IFNULL(`values_0`[SAFE_OFFSET(_at)], CAST('0' AS INT64)) FROM UNNEST(GENERATE_ARRAY(0, 2)) AS _back LEFT JOIN UNNEST(`periods`) AS _place WITH OFFSET AS _at ON _place = 19794 - _back ORDER BY _back) AS `array_0`
  FROM _accrete_everyone
),
-- The groups that have a row
_accrete_cells AS (
  SELECT *
  FROM _accrete_arrays
  WHERE ((`row_count_now` > 0) OR (`row_count_all_time` > 0))
),
-- Each cell with the bits of its own active periods
_accrete_snapshots AS (
  SELECT *, `bits_0` AS `bits`
  FROM _accrete_cells
)
SELECT
  LEAST(DATE_ADD(DATE '1970-01-01', INTERVAL `period` DAY), DATE '2024-03-12') AS `snapshot_date`,
  `key_1` AS `user_id`,
  `first_day_all_time` AS `first_active`,
  `last_day_all_time` AS `last_active`,
  `period` - CAST(DATE_DIFF(`last_day_all_time`, DATE '1970-01-01', DAY) AS INT64) AS `periods_since_active`,
  CASE WHEN ((`period` - CAST(DATE_DIFF(`first_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) = 0) THEN 'new' WHEN ((`period` - CAST(DATE_DIFF(`last_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) > 1) THEN 'stale' WHEN ((`period` - CAST(DATE_DIFF(`last_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) = 1) THEN 'churned' WHEN ((`bits` & 2) = 2) THEN 'retained' ELSE 'resurrected' END AS `state`,
  (`period` - CAST(DATE_DIFF(`last_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) = 0 AS `is_active`,
  COALESCE(`active_days_7d`, 0) > 0 AS `is_active_7d`,
  COALESCE(`active_days_7d`, 0) AS `days_active_7d`,
  CASE WHEN (`first_day_all_time` <= DATE '2024-03-10') THEN `activity` ELSE ARRAY_SLICE(`activity`, 0, 0 + (LEAST(((`period` - CAST(DATE_DIFF(`first_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) + 1), 3)) - 1) END AS `activity_array`,
  `bits` & 7 AS `activity_bits`,
  (CAST(COALESCE(`row_count_now`, 0) AS INT64)) AS `n`,
  (CAST(COALESCE(`row_count_7d`, 0) AS INT64)) AS `n_7d`,
  CASE WHEN (`first_day_all_time` <= DATE '2024-03-10') THEN `array_0` ELSE ARRAY_SLICE(`array_0`, 0, 0 + (LEAST(((`period` - CAST(DATE_DIFF(`first_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) + 1), 3)) - 1) END AS `n_array`
FROM _accrete_snapshots
) AS _new ON FALSE
WHEN NOT MATCHED BY SOURCE AND ((`snapshot_date` >= DATE '2024-03-12' AND `snapshot_date` < DATE '2024-03-13')) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;

BEGIN TRANSACTION
;
DELETE FROM `_accrete`.`activity__1_checkpoint` AS _stored WHERE EXISTS (SELECT 1 FROM _accrete_totals_5 AS _replaced WHERE (IFNULL(NULLIF(TO_JSON_STRING(_stored.`gid`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(_replaced.`gid`), '-0'), '0')))
;
INSERT INTO `_accrete`.`activity__1_checkpoint`
SELECT
  `gid`,
  `active_days_7d`,
  `first_day_all_time`,
  `last_day_all_time`,
  `row_count_7d`,
  `row_count_all_time`,
  `period`,
  `bits_0`,
  `key_1`,
  `values_0`,
  `ones`,
  `periods`
FROM _accrete_totals_5
WHERE `first_day_all_time` <= DATE '2024-03-10'
UNION ALL
SELECT
  `gid`,
  `active_days_7d`,
  `first_day_all_time`,
  `last_day_all_time`,
  `row_count_7d`,
  `row_count_all_time`,
  `period`,
  `bits_0`,
  `key_1`,
  `values_0`,
  `ones`,
  `periods`
FROM _accrete_totals_5
WHERE (NOT (`first_day_all_time` <= DATE '2024-03-10'))
;
COMMIT TRANSACTION;

CREATE OR REPLACE TABLE _accrete_changes_6 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
WITH
-- The rows of events for 2024-03-12
_accrete_base AS (
  SELECT *, `happened` AS `_accrete_time`, DATE((`happened`), 'America/New_York') AS `_accrete_day`
  FROM (
    SELECT * FROM `raw`.`events` AS source_rows WHERE `happened` >= TIMESTAMP '2024-03-12 04:00:00+00' AND `happened` < TIMESTAMP '2024-03-13 04:00:00+00'
  ) AS _accrete_rows
),
-- What each row says about its key
_accrete_readings AS (
  SELECT
    `user_id` AS `key_1`,
    CASE WHEN (qty = 0) THEN NULL ELSE `city` END AS `value_1`,
    (id) AS `order_1`,
    CASE WHEN (qty = 0) THEN TRUE ELSE FALSE END AS `is_deletion`,
    _accrete_time AS `valid_from`,
    `_accrete_day` AS `read_on`,
    CAST(FARM_FINGERPRINT(TO_JSON_STRING(STRUCT((`user_id`) AS f0, (CASE WHEN (qty = 0) THEN NULL ELSE `city` END) AS f1, ((id)) AS f2, (CASE WHEN (qty = 0) THEN TRUE ELSE FALSE END) AS f3, (_accrete_time) AS f4))) AS BIGNUMERIC) AS `row_hash`
  FROM _accrete_base
),
-- Whether each is the greatest of its key and time
_accrete_ranked AS (
  SELECT
    *,
    RANK() OVER (PARTITION BY IFNULL(NULLIF(TO_JSON_STRING(`key_1`), '-0'), '0'), IFNULL(NULLIF(TO_JSON_STRING(`valid_from`), '-0'), '0') ORDER BY `order_1` DESC NULLS LAST) = 1 AS `wins`
  FROM _accrete_readings
)
SELECT
  `key_1`,
  `value_1`,
  `is_deletion`,
  `valid_from`,
  `read_on`,
  `wins`,
  COUNT(*) AS `row_count`,
  SUM(`row_hash`) AS `hash_sum`
FROM _accrete_ranked
GROUP BY `key_1`, `value_1`, `is_deletion`, `valid_from`, `read_on`, `wins`;

WITH
-- The first key and time with rows that differ
_accrete_first_conflict AS (
  SELECT `key_1`, `valid_from`
  FROM _accrete_changes_6
  WHERE `wins`
  GROUP BY `key_1`, `valid_from`
  HAVING COUNT(*) > 1
  ORDER BY `valid_from` NULLS LAST, `key_1` NULLS LAST
  LIMIT 1
)
SELECT `key_1`, `value_1`, `valid_from`, `is_deletion`
FROM (
  SELECT whole.*
  FROM (
    SELECT *
    FROM _accrete_changes_6
    WHERE `wins`
  ) AS whole
  JOIN _accrete_first_conflict AS chosen ON (IFNULL(NULLIF(TO_JSON_STRING(whole.`key_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(chosen.`key_1`), '-0'), '0')) AND (IFNULL(NULLIF(TO_JSON_STRING(whole.`valid_from`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(chosen.`valid_from`), '-0'), '0'))
) AS _accrete_rows
LIMIT 5;

SELECT `read_on`, SUM(`row_count`) AS `day_rows`, SUM(`hash_sum`) AS `day_hash`
FROM _accrete_changes_6
GROUP BY `read_on`;

MERGE INTO `_accrete`.`history__1_history` AS _stored USING (
SELECT `key_1`, `value_1`, `is_deletion`, `valid_from`, `read_on`
FROM _accrete_changes_6
WHERE `wins`
) AS _new ON FALSE
WHEN NOT MATCHED BY SOURCE AND ((`read_on` >= DATE '2024-03-12' AND `read_on` < DATE '2024-03-13')) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;

CREATE OR REPLACE TABLE _accrete_wanted_7 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
WITH
-- The keys that 2024-03-12 may have changed
_accrete_candidates AS (
  SELECT `key_1`
  FROM `_accrete`.`history__1_history`
  WHERE (`read_on` >= DATE '2024-03-12' AND `read_on` < DATE '2024-03-13')
  GROUP BY `key_1`
),
-- The history of those keys
_accrete_their_history AS (
  SELECT whole.*
  FROM `_accrete`.`history__1_history` AS whole
  JOIN _accrete_candidates AS chosen ON (IFNULL(NULLIF(TO_JSON_STRING(whole.`key_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(chosen.`key_1`), '-0'), '0'))
),
-- Each change beside the one before it
_accrete_paired AS (
  SELECT
    `key_1`,
    `value_1`,
    `is_deletion`,
    `valid_from`,
    LAG(`is_deletion`) OVER (PARTITION BY IFNULL(NULLIF(TO_JSON_STRING(`key_1`), '-0'), '0') ORDER BY `valid_from`) AS `last_is_deletion`,
    LAG(`value_1`) OVER (PARTITION BY IFNULL(NULLIF(TO_JSON_STRING(`key_1`), '-0'), '0') ORDER BY `valid_from`) AS `last_value_1`
  FROM _accrete_their_history
  WHERE `read_on` <= DATE '2024-03-12'
),
-- The changes that alter something, each until the next
_accrete_turns AS (
  SELECT
    `key_1`,
    `value_1`,
    `is_deletion`,
    `valid_from`,
    LEAD(`valid_from`) OVER (PARTITION BY IFNULL(NULLIF(TO_JSON_STRING(`key_1`), '-0'), '0') ORDER BY `valid_from`) AS `valid_to`
  FROM _accrete_paired
  WHERE (NOT ((IFNULL(NULLIF(TO_JSON_STRING(`is_deletion`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(`last_is_deletion`), '-0'), '0')) AND (IFNULL(NULLIF(TO_JSON_STRING(`value_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(`last_value_1`), '-0'), '0'))))
),
-- A deletion ends a version and begins none
_accrete_versions AS (
  SELECT `key_1`, `value_1`, `valid_from`, `valid_to`
  FROM _accrete_turns
  WHERE (NOT `is_deletion`)
)
SELECT
  `key_1` AS `user_id`,
  `value_1` AS `city`,
  `valid_from`,
  COALESCE(versions.`valid_to`, TIMESTAMP '9999-12-31 05:00:00+00') AS `valid_to`,
  versions.`valid_to` IS NULL AS `is_current`
FROM _accrete_versions AS versions;

CREATE OR REPLACE TABLE _accrete_keys_8 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
WITH
-- The keys that 2024-03-12 may have changed
_accrete_candidates AS (
  SELECT `key_1`
  FROM `_accrete`.`history__1_history`
  WHERE (`read_on` >= DATE '2024-03-12' AND `read_on` < DATE '2024-03-13')
  GROUP BY `key_1`
),
-- The rows as they should be and as they are
_accrete_both AS (
  SELECT `user_id`, `city`, `valid_from`, `valid_to`, `is_current`, 1 AS `_accrete_side`
  FROM _accrete_wanted_7
  UNION ALL
  SELECT `user_id`, `city`, `valid_from`, `valid_to`, `is_current`, (-1) AS `_accrete_side`
  FROM (
    SELECT whole.*
    FROM `analytics`.`history` AS whole
    JOIN (
      SELECT `key_1` AS `user_id`
      FROM _accrete_candidates
    ) AS chosen ON (IFNULL(NULLIF(TO_JSON_STRING(whole.`user_id`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(chosen.`user_id`), '-0'), '0'))
  ) AS _accrete_rows
),
-- The rows that only one side has
_accrete_unmatched AS (
  SELECT `user_id`, `city`, `valid_from`, `valid_to`, `is_current`
  FROM _accrete_both
  GROUP BY `user_id`, `city`, `valid_from`, `valid_to`, `is_current`
  HAVING SUM(`_accrete_side`) <> 0
)
SELECT `user_id`
FROM _accrete_unmatched
GROUP BY `user_id`;

BEGIN TRANSACTION
;
DELETE FROM `analytics`.`history` AS _stored WHERE EXISTS (SELECT 1 FROM _accrete_keys_8 AS _replaced WHERE (IFNULL(NULLIF(TO_JSON_STRING(_stored.`user_id`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(_replaced.`user_id`), '-0'), '0')))
;
INSERT INTO `analytics`.`history`
SELECT whole.*
FROM _accrete_wanted_7 AS whole
JOIN _accrete_keys_8 AS chosen ON (IFNULL(NULLIF(TO_JSON_STRING(whole.`user_id`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(chosen.`user_id`), '-0'), '0'))
;
COMMIT TRANSACTION;

-- A repair

SELECT DATE(`happened`, 'America/New_York') AS counted_day, COUNT(*) AS counted_rows FROM `raw`.`events` AS counted WHERE `happened` IS NULL OR (`happened` IS NOT NULL) GROUP BY 1;

WITH
-- The rows of events for 2024-02-26 to 2024-03-12
_accrete_base AS (
  SELECT *, `happened` AS `_accrete_time`, DATE((`happened`), 'America/New_York') AS `_accrete_day`
  FROM (
    SELECT * FROM `raw`.`events` AS source_rows WHERE `happened` >= TIMESTAMP '2024-02-26 05:00:00+00' AND `happened` < TIMESTAMP '2024-03-13 04:00:00+00'
  ) AS _accrete_rows
),
-- Join region
_accrete_join_1 AS (
  SELECT base.*, r.region FROM _accrete_base AS base LEFT JOIN `raw`.`regions` AS r ON r.city = base.city
),
-- The rows that count
_accrete_kept AS (
  SELECT *
  FROM _accrete_join_1
  WHERE `_accrete_time` IS NOT NULL
)
SELECT
  `_accrete_day`,
  COUNT(*) AS `row_count`,
  SUM(CAST(FARM_FINGERPRINT(TO_JSON_STRING(STRUCT((`region`) AS f0, ((amount)) AS f1, ((user_id)) AS f2))) AS BIGNUMERIC)) AS `row_hash`
FROM _accrete_kept
GROUP BY `_accrete_day`;

WITH
-- The rows of events for 2024-03-09
_accrete_base AS (
  SELECT
    *,
    `happened` AS `_accrete_time`,
    DATE((`happened`), 'America/New_York') AS `_accrete_day`,
    GENERATE_UUID() AS `_accrete_row`
  FROM (
    SELECT * FROM `raw`.`events` AS source_rows WHERE `happened` >= TIMESTAMP '2024-03-09 05:00:00+00' AND `happened` < TIMESTAMP '2024-03-10 05:00:00+00'
  ) AS _accrete_rows
),
-- Join region
_accrete_join_1 AS (
  SELECT base.*, r.region FROM _accrete_base AS base LEFT JOIN `raw`.`regions` AS r ON r.city = base.city
)
SELECT COUNT(*) AS `copies`
FROM _accrete_join_1
WHERE `_accrete_row` IS NOT NULL
GROUP BY `_accrete_row`
HAVING COUNT(*) > 1
LIMIT 1;

CREATE OR REPLACE TABLE _accrete_scan_1 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
WITH
-- The rows of events for 2024-03-09
_accrete_base AS (
  SELECT *, `happened` AS `_accrete_time`, DATE((`happened`), 'America/New_York') AS `_accrete_day`
  FROM (
    SELECT * FROM `raw`.`events` AS source_rows WHERE `happened` >= TIMESTAMP '2024-03-09 05:00:00+00' AND `happened` < TIMESTAMP '2024-03-10 05:00:00+00'
  ) AS _accrete_rows
),
-- Join region
_accrete_join_1 AS (
  SELECT base.*, r.region FROM _accrete_base AS base LEFT JOIN `raw`.`regions` AS r ON r.city = base.city
),
-- The rows that count
_accrete_kept AS (
  SELECT *
  FROM _accrete_join_1
  WHERE `_accrete_time` IS NOT NULL
),
-- What the keys and the aggregates take from each row
_accrete_inputs AS (
  SELECT
    `_accrete_day` AS `day`,
    `region` AS `key_1`,
    (amount) AS `in_amount`,
    (user_id) AS `in_user_id`
  FROM _accrete_kept
)
SELECT
  DATE '2024-03-09' AS `day`,
  `key_1`,
  `in_user_id`,
  CAST(COUNT(`in_amount`) AS INT64) AS `count_amount`,
  CAST(MIN(`in_amount`) AS NUMERIC) AS `min_amount`,
  CAST(COUNT(*) AS INT64) AS `row_count`,
  CAST(SUM(`in_amount`) AS NUMERIC) AS `sum_amount`,
  SUM(CAST(FARM_FINGERPRINT(TO_JSON_STRING(STRUCT(`key_1` AS f0, `in_amount` AS f1, `in_user_id` AS f2))) AS BIGNUMERIC)) AS `row_hash`
FROM _accrete_inputs
GROUP BY `key_1`, `in_user_id`;

CREATE OR REPLACE TABLE _accrete_leaves_2 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
SELECT
  `day`,
  `key_1`,
  CAST(SUM(scan.`count_amount`) AS INT64) AS `count_amount`,
  MIN(scan.`min_amount`) AS `min_amount`,
  CAST(SUM(scan.`row_count`) AS INT64) AS `row_count`,
  CAST(SUM(scan.`sum_amount`) AS NUMERIC) AS `sum_amount`,
  SUM(scan.`row_hash`) AS `row_hash`
FROM _accrete_scan_1 AS scan
GROUP BY `day`, `key_1`;

SELECT 1 AS `found`
FROM _accrete_leaves_2 AS leaves
LEFT JOIN (
  SELECT *
  FROM `_accrete`.`daily__1_groups`
  WHERE `level` = 0
) AS g ON (IFNULL(NULLIF(TO_JSON_STRING(g.`key_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(leaves.`key_1`), '-0'), '0'))
WHERE g.`leaf` IS NULL
LIMIT 1;

SELECT `day`, SUM(`row_count`) AS `n`, SUM(`row_hash`) AS `h`
FROM _accrete_leaves_2
GROUP BY `day`;

CREATE OR REPLACE TABLE _accrete_moved_3 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
WITH
-- The days' values, before and after
_accrete_sides AS (
  SELECT *
  FROM `_accrete`.`daily__1_present_user_id`
  WHERE (`day` >= DATE '2024-03-09' AND `day` < DATE '2024-03-10')
  UNION ALL
  SELECT *
  FROM (
    SELECT scan.`day`, g.`leaf`, scan.`in_user_id` AS `x`
    FROM _accrete_scan_1 AS scan
    JOIN `_accrete`.`daily__1_groups` AS g ON (g.`level` = 0) AND (IFNULL(NULLIF(TO_JSON_STRING(g.`key_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(scan.`key_1`), '-0'), '0'))
    WHERE scan.`in_user_id` IS NOT NULL
  ) AS _accrete_rows
  WHERE (`day` >= DATE '2024-03-09' AND `day` < DATE '2024-03-10')
),
-- Those on one side only
_accrete_lone AS (
  SELECT *
  FROM _accrete_sides
  GROUP BY `day`, `leaf`, `x`
  HAVING COUNT(*) = 1
)
SELECT `x`
FROM _accrete_lone
GROUP BY `x`;

CREATE OR REPLACE TABLE _accrete_delta_4 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
WITH
-- Each leaf's value of each key, as the id of a group
_accrete_leaf_ids AS (
  SELECT `leaf`, MAX(CASE WHEN (`level` = 0) THEN `gid` END) AS `id_0`
  FROM `_accrete`.`daily__1_groups`
  GROUP BY `leaf`
),
-- The appearances of the values that came or went
_accrete_history AS (
  SELECT *
  FROM `_accrete`.`daily__1_present_user_id`
  WHERE (`day` < DATE '2024-03-13')
    AND `x` IN (SELECT `x`
    FROM _accrete_moved_3)
),
-- Those next to the changed days
_accrete_neighbours AS (
  SELECT MAX(history.`day`) AS `day`, `leaf`, `x`
  FROM _accrete_history AS history
  WHERE history.`day` < DATE '2024-03-09'
  GROUP BY `leaf`, `x`
  UNION ALL
  SELECT MIN(history.`day`) AS `day`, `leaf`, `x`
  FROM _accrete_history AS history
  WHERE history.`day` > DATE '2024-03-09'
  GROUP BY `leaf`, `x`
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
    SELECT * FROM UNNEST([STRUCT((-1) AS `side`), STRUCT(1)])
  ) AS _accrete_rows
  UNION ALL
  SELECT *, (-1) AS `side`
  FROM _accrete_history
  WHERE (`day` >= DATE '2024-03-09' AND `day` < DATE '2024-03-10')
  UNION ALL
  SELECT *, 1 AS `side`
  FROM (
    SELECT scan.`day`, g.`leaf`, scan.`in_user_id` AS `x`
    FROM _accrete_scan_1 AS scan
    JOIN `_accrete`.`daily__1_groups` AS g ON (g.`level` = 0) AND (IFNULL(NULLIF(TO_JSON_STRING(g.`key_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(scan.`key_1`), '-0'), '0'))
    WHERE scan.`in_user_id` IS NOT NULL
  ) AS _accrete_rows
  WHERE (`day` >= DATE '2024-03-09' AND `day` < DATE '2024-03-10')
    AND `x` IN (SELECT `x`
    FROM _accrete_moved_3)
),
-- The keys in which each value never varies
_accrete_settled AS (
  SELECT
    appearances.`x`,
    CASE WHEN (MIN(leaf_ids.`id_0`) = MAX(leaf_ids.`id_0`)) THEN 1 ELSE 0 END AS `keys`
  FROM _accrete_appearances AS appearances
  JOIN _accrete_leaf_ids AS leaf_ids ON leaf_ids.`leaf` = appearances.`leaf`
  GROUP BY appearances.`x`
),
-- The values in their groups
_accrete_in_groups AS (
  SELECT
    appearances.`day`,
    appearances.`x`,
    (g.`gid` << 1) + COALESCE(settled.`keys`, 0) AS `gid`,
    appearances.`side`
  FROM _accrete_appearances AS appearances
  LEFT JOIN _accrete_settled AS settled ON settled.`x` = appearances.`x`
  JOIN `_accrete`.`daily__1_groups` AS g ON g.`leaf` = appearances.`leaf`
  WHERE (CAST(CASE WHEN g.`all_1` THEN 0 ELSE 1 END AS INT64) & COALESCE(settled.`keys`, 0)) = COALESCE(settled.`keys`, 0)
),
-- Each appearance, and the one before
_accrete_pairs AS (
  SELECT *, LAG(`day`) OVER (PARTITION BY `x`, `gid`, `side` ORDER BY `day`) AS `previous`
  FROM _accrete_in_groups
),
-- The pairs, counted
_accrete_counted AS (
  SELECT `day`, `gid`, `previous`, SUM(`side`) AS `n`
  FROM _accrete_pairs
  WHERE ((`previous` IS NULL) OR (`previous` < `day`))
  GROUP BY `day`, `gid`, `previous`
),
-- The pairs that count
_accrete_linked AS (
  SELECT counted.`day`, wider.`gid`, counted.`previous`, counted.`n`
  FROM _accrete_counted AS counted
  JOIN `_accrete`.`daily__1_groups` AS g ON (g.`gid` = (counted.`gid` >> 1)) AND (g.`gid` = ((g.`leaf` * 2) + g.`level`))
  JOIN `_accrete`.`daily__1_groups` AS wider ON wider.`leaf` = g.`leaf`
  WHERE (CAST(CASE WHEN wider.`all_1` THEN 0 ELSE 1 END AS INT64) | (counted.`gid` & 1)) = CAST(CASE WHEN g.`all_1` THEN 0 ELSE 1 END AS INT64)
)
SELECT `day`, `gid`, `previous`, CAST(SUM(linked.`n`) AS INT64) AS `n`
FROM _accrete_linked AS linked
GROUP BY `day`, `gid`, `previous`
HAVING SUM(linked.`n`) <> 0;

MERGE INTO `_accrete`.`daily__1_days` AS _stored USING (
SELECT
  leaves.`day`,
  g.`leaf`,
  leaves.`count_amount`,
  leaves.`min_amount`,
  leaves.`row_count`,
  leaves.`sum_amount`
FROM _accrete_leaves_2 AS leaves
JOIN `_accrete`.`daily__1_groups` AS g ON (g.`level` = 0) AND (IFNULL(NULLIF(TO_JSON_STRING(g.`key_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(leaves.`key_1`), '-0'), '0'))
) AS _new ON FALSE
WHEN NOT MATCHED BY SOURCE AND ((`day` >= DATE '2024-03-09' AND `day` < DATE '2024-03-10')) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;

MERGE INTO `_accrete`.`daily__1_present_user_id` AS _stored USING (
SELECT scan.`day`, g.`leaf`, scan.`in_user_id` AS `x`
FROM _accrete_scan_1 AS scan
JOIN `_accrete`.`daily__1_groups` AS g ON (g.`level` = 0) AND (IFNULL(NULLIF(TO_JSON_STRING(g.`key_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(scan.`key_1`), '-0'), '0'))
WHERE scan.`in_user_id` IS NOT NULL
) AS _new ON FALSE
WHEN NOT MATCHED BY SOURCE AND ((`day` >= DATE '2024-03-09' AND `day` < DATE '2024-03-10')) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;

INSERT INTO `_accrete`.`daily__1_notes_user_id`
SELECT *
FROM _accrete_delta_4;

SELECT
  (SELECT COUNT(*) AS `n`
  FROM `_accrete`.`daily__1_groups`
  WHERE `gid` = ((`leaf` * 2) + `level`)) AS `all_groups`,
  (SELECT COUNT(*) AS `n`
  FROM `_accrete`.`daily__1_days`) AS `all_days`
FROM (
  SELECT 1 AS one
) AS _accrete_rows;

CREATE OR REPLACE TABLE _accrete_totals_5 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
WITH
-- Days that enter
_accrete_delta AS (
  SELECT
    g.`gid`,
    GREATEST(CAST(DATE_DIFF(d.`day`, DATE '1970-01-01', DAY) AS INT64), 19791) AS `period`,
    d.`count_amount` AS `count_amount_7d`,
    CASE WHEN (d.`day` >= DATE '2024-03-09') THEN d.`count_amount` END AS `count_amount_now`,
    CAST(NULL AS INT64) AS `distinct_user_id_7d`,
    CAST(NULL AS INT64) AS `distinct_user_id_now`,
    CAST(NULL AS NUMERIC) AS `min_amount_7d`,
    CASE WHEN (d.`day` >= DATE '2024-03-09') THEN d.`min_amount` END AS `min_amount_now`,
    d.`row_count` AS `row_count_7d`,
    CASE WHEN (d.`day` >= DATE '2024-03-09') THEN d.`row_count` END AS `row_count_now`,
    d.`sum_amount` AS `sum_amount_7d`,
    CASE WHEN (d.`day` >= DATE '2024-03-09') THEN d.`sum_amount` END AS `sum_amount_now`
  FROM `_accrete`.`daily__1_days` AS d
  JOIN `_accrete`.`daily__1_groups` AS g ON g.`leaf` = d.`leaf`
  WHERE (d.`day` >= DATE '2024-03-03' AND d.`day` < DATE '2024-03-13')
),
-- Days that leave 7d
_accrete_delta2 AS (
  SELECT
    g.`gid`,
    GREATEST(CAST(DATE_DIFF(DATE_ADD(d.`day`, INTERVAL 7 DAY), DATE '1970-01-01', DAY) AS INT64), 19791) AS `period`,
    (-d.`count_amount`) AS `count_amount_7d`,
    CAST(NULL AS INT64) AS `count_amount_now`,
    CAST(NULL AS INT64) AS `distinct_user_id_7d`,
    CAST(NULL AS INT64) AS `distinct_user_id_now`,
    CAST(NULL AS NUMERIC) AS `min_amount_7d`,
    CAST(NULL AS NUMERIC) AS `min_amount_now`,
    (-d.`row_count`) AS `row_count_7d`,
    CAST(NULL AS INT64) AS `row_count_now`,
    (-d.`sum_amount`) AS `sum_amount_7d`,
    CAST(NULL AS NUMERIC) AS `sum_amount_now`
  FROM `_accrete`.`daily__1_days` AS d
  JOIN `_accrete`.`daily__1_groups` AS g ON g.`leaf` = d.`leaf`
  WHERE (d.`day` >= DATE '2024-03-03' AND d.`day` < DATE '2024-03-06')
),
-- The periods whose 7d holds each day
_accrete_held AS (
  SELECT
    g.`gid`,
    GREATEST(CAST(DATE_DIFF(d.`day`, DATE '1970-01-01', DAY) AS INT64), 19791) AS `first_period`,
    CASE WHEN (d.`day` >= DATE '2024-03-06') THEN 19794 ELSE (CAST(DATE_DIFF(DATE_ADD(d.`day`, INTERVAL 7 DAY), DATE '1970-01-01', DAY) AS INT64) - 1) END AS `last_period`,
    d.`min_amount` AS `min_amount_7d`
  FROM `_accrete`.`daily__1_days` AS d
  JOIN `_accrete`.`daily__1_groups` AS g ON g.`leaf` = d.`leaf`
  WHERE (d.`day` >= DATE '2024-03-03' AND d.`day` < DATE '2024-03-13')
),
-- Days that go to the same periods, merged
_accrete_merged AS (
  SELECT `gid`, `first_period`, `last_period`, MIN(held.`min_amount_7d`) AS `min_amount_7d`
  FROM _accrete_held AS held
  WHERE `first_period` <= `last_period`
  GROUP BY `gid`, `first_period`, `last_period`
),
-- Once for each of those periods
_accrete_in_periods AS (
  SELECT * FROM _accrete_merged CROSS JOIN UNNEST(GENERATE_ARRAY(`first_period`, `last_period`)) AS `period`
),
-- What 7d merges afresh
_accrete_delta3 AS (
  SELECT
    `gid`,
    `period`,
    CAST(NULL AS INT64) AS `count_amount_7d`,
    CAST(NULL AS INT64) AS `count_amount_now`,
    CAST(NULL AS INT64) AS `distinct_user_id_7d`,
    CAST(NULL AS INT64) AS `distinct_user_id_now`,
    `min_amount_7d`,
    CAST(NULL AS NUMERIC) AS `min_amount_now`,
    CAST(NULL AS INT64) AS `row_count_7d`,
    CAST(NULL AS INT64) AS `row_count_now`,
    CAST(NULL AS NUMERIC) AS `sum_amount_7d`,
    CAST(NULL AS NUMERIC) AS `sum_amount_now`
  FROM _accrete_in_periods
),
-- Values that are new to a window
_accrete_delta4 AS (
  SELECT
    `gid`,
    GREATEST(CAST(DATE_DIFF(`day`, DATE '1970-01-01', DAY) AS INT64), 19791) AS `period`,
    CAST(NULL AS INT64) AS `count_amount_7d`,
    CAST(NULL AS INT64) AS `count_amount_now`,
    CASE WHEN ((`previous` IS NULL) OR (`previous` < DATE '2024-03-03') OR (DATE_ADD(`previous`, INTERVAL 7 DAY) <= `day`)) THEN `n` END AS `distinct_user_id_7d`,
    CASE WHEN ((`day` >= DATE '2024-03-09') AND ((`previous` IS NULL) OR (`previous` < DATE '2024-03-09') OR (DATE_ADD(`previous`, INTERVAL 1 DAY) <= `day`))) THEN `n` END AS `distinct_user_id_now`,
    CAST(NULL AS NUMERIC) AS `min_amount_7d`,
    CAST(NULL AS NUMERIC) AS `min_amount_now`,
    CAST(NULL AS INT64) AS `row_count_7d`,
    CAST(NULL AS INT64) AS `row_count_now`,
    CAST(NULL AS NUMERIC) AS `sum_amount_7d`,
    CAST(NULL AS NUMERIC) AS `sum_amount_now`
  FROM `_accrete`.`daily__1_notes_user_id`
  WHERE (`day` >= DATE '2024-03-03' AND `day` < DATE '2024-03-13')
),
-- Days that leave 7d
_accrete_delta5 AS (
  SELECT
    `gid`,
    GREATEST(CAST(DATE_DIFF(DATE_ADD(`day`, INTERVAL 7 DAY), DATE '1970-01-01', DAY) AS INT64), 19791) AS `period`,
    CAST(NULL AS INT64) AS `count_amount_7d`,
    CAST(NULL AS INT64) AS `count_amount_now`,
    (-`n`) AS `distinct_user_id_7d`,
    CAST(NULL AS INT64) AS `distinct_user_id_now`,
    CAST(NULL AS NUMERIC) AS `min_amount_7d`,
    CAST(NULL AS NUMERIC) AS `min_amount_now`,
    CAST(NULL AS INT64) AS `row_count_7d`,
    CAST(NULL AS INT64) AS `row_count_now`,
    CAST(NULL AS NUMERIC) AS `sum_amount_7d`,
    CAST(NULL AS NUMERIC) AS `sum_amount_now`
  FROM `_accrete`.`daily__1_notes_user_id`
  WHERE (`day` >= DATE '2024-03-03' AND `day` < DATE '2024-03-06')
),
-- Values that stay in 7d by a later day
_accrete_delta6 AS (
  SELECT
    `gid`,
    GREATEST(CAST(DATE_DIFF(DATE_ADD(`previous`, INTERVAL 7 DAY), DATE '1970-01-01', DAY) AS INT64), 19791) AS `period`,
    CAST(NULL AS INT64) AS `count_amount_7d`,
    CAST(NULL AS INT64) AS `count_amount_now`,
    `n` AS `distinct_user_id_7d`,
    CAST(NULL AS INT64) AS `distinct_user_id_now`,
    CAST(NULL AS NUMERIC) AS `min_amount_7d`,
    CAST(NULL AS NUMERIC) AS `min_amount_now`,
    CAST(NULL AS INT64) AS `row_count_7d`,
    CAST(NULL AS INT64) AS `row_count_now`,
    CAST(NULL AS NUMERIC) AS `sum_amount_7d`,
    CAST(NULL AS NUMERIC) AS `sum_amount_now`
  FROM `_accrete`.`daily__1_notes_user_id`
  WHERE (`day` >= DATE '2024-03-03' AND `day` < DATE '2024-03-13')
    AND (`previous` >= DATE '2024-03-03' AND `previous` < DATE '2024-03-06')
    AND DATE_ADD(`previous`, INTERVAL 7 DAY) > `day`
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
    `gid`,
    `period`,
    CAST(SUM(deltas.`count_amount_7d`) AS INT64) AS `count_amount_7d`,
    CAST(SUM(deltas.`count_amount_now`) AS INT64) AS `count_amount_now`,
    CAST(SUM(deltas.`distinct_user_id_7d`) AS INT64) AS `distinct_user_id_7d`,
    CAST(SUM(deltas.`distinct_user_id_now`) AS INT64) AS `distinct_user_id_now`,
    MIN(deltas.`min_amount_7d`) AS `min_amount_7d`,
    MIN(deltas.`min_amount_now`) AS `min_amount_now`,
    CAST(SUM(deltas.`row_count_7d`) AS INT64) AS `row_count_7d`,
    CAST(SUM(deltas.`row_count_now`) AS INT64) AS `row_count_now`,
    CAST(SUM(deltas.`sum_amount_7d`) AS NUMERIC) AS `sum_amount_7d`,
    CAST(SUM(deltas.`sum_amount_now`) AS NUMERIC) AS `sum_amount_now`
  FROM _accrete_deltas AS deltas
  GROUP BY `gid`, `period`
)
SELECT
  `gid`,
  `period`,
  CAST(SUM(changes.`count_amount_7d`) OVER (PARTITION BY `gid` ORDER BY `period` ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS INT64) AS `count_amount_7d`,
  `count_amount_now`,
  CAST(SUM(changes.`distinct_user_id_7d`) OVER (PARTITION BY `gid` ORDER BY `period` ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS INT64) AS `distinct_user_id_7d`,
  `distinct_user_id_now`,
  `min_amount_7d`,
  `min_amount_now`,
  CAST(SUM(changes.`row_count_7d`) OVER (PARTITION BY `gid` ORDER BY `period` ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS INT64) AS `row_count_7d`,
  `row_count_now`,
  CAST(SUM(changes.`sum_amount_7d`) OVER (PARTITION BY `gid` ORDER BY `period` ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS NUMERIC) AS `sum_amount_7d`,
  `sum_amount_now`,
  LEAD(`period`) OVER (PARTITION BY `gid` ORDER BY `period`) AS `next_period`
FROM _accrete_changes AS changes;

MERGE INTO `analytics`.`daily` AS _stored USING (
WITH
-- The groups that have a row, and until when nothing changes for them
_accrete_lasting AS (
  SELECT
    *,
    CASE WHEN (`row_count_7d` > 0) THEN COALESCE((`next_period` - 1), 19794) ELSE `period` END AS `last_period`
  FROM _accrete_totals_5
  WHERE ((`row_count_now` > 0) OR (`row_count_7d` > 0))
),
-- Once for each of those periods
_accrete_repeated AS (
  SELECT * FROM _accrete_lasting CROSS JOIN UNNEST(GENERATE_ARRAY(`period`, `last_period`)) AS `each_period`
),
-- Only running values last beyond their period
_accrete_cells AS (
  SELECT
    `gid`,
    `each_period` AS `period`,
    `count_amount_7d`,
    CASE WHEN (`each_period` = repeated.`period`) THEN repeated.`count_amount_now` END AS `count_amount_now`,
    `distinct_user_id_7d`,
    CASE WHEN (`each_period` = repeated.`period`) THEN repeated.`distinct_user_id_now` END AS `distinct_user_id_now`,
    CASE WHEN (`each_period` = repeated.`period`) THEN repeated.`min_amount_7d` END AS `min_amount_7d`,
    CASE WHEN (`each_period` = repeated.`period`) THEN repeated.`min_amount_now` END AS `min_amount_now`,
    `row_count_7d`,
    CASE WHEN (`each_period` = repeated.`period`) THEN repeated.`row_count_now` END AS `row_count_now`,
    `sum_amount_7d`,
    CASE WHEN (`each_period` = repeated.`period`) THEN repeated.`sum_amount_now` END AS `sum_amount_now`
  FROM _accrete_repeated AS repeated
)
SELECT
  DATE_ADD(DATE '1970-01-01', INTERVAL cells.`period` DAY) AS `period_start`,
  CASE WHEN g.`all_1` THEN 'all' ELSE g.`key_1` END AS `region`,
  (CASE WHEN (cells.`count_amount_now` > 0) THEN cells.`sum_amount_now` END) AS `total`,
  (CASE WHEN (cells.`count_amount_7d` > 0) THEN cells.`sum_amount_7d` END) AS `total_7d`,
  (CAST(COALESCE(cells.`distinct_user_id_now`, 0) AS INT64)) AS `users`,
  (CAST(COALESCE(cells.`distinct_user_id_7d`, 0) AS INT64)) AS `users_7d`,
  (cells.`min_amount_now`) AS `low`,
  (cells.`min_amount_7d`) AS `low_7d`
FROM _accrete_cells AS cells
JOIN `_accrete`.`daily__1_groups` AS g ON (g.`gid` = cells.`gid`) AND (g.`gid` = ((g.`leaf` * 2) + g.`level`))
) AS _new ON FALSE
WHEN NOT MATCHED BY SOURCE AND ((`period_start` >= DATE '2024-03-09' AND `period_start` < DATE '2024-03-13')) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;

MERGE INTO `_accrete`.`daily__1_checkpoint` AS _stored USING (
SELECT `gid`, `count_amount_7d`, `distinct_user_id_7d`, `row_count_7d`, `sum_amount_7d`
FROM _accrete_totals_5
WHERE `row_count_7d` > 0
  AND `period` <= 19794
  AND ((`next_period` IS NULL) OR (`next_period` > 19794))
) AS _new ON FALSE
WHEN NOT MATCHED BY SOURCE AND (TRUE) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;

WITH
-- The rows of events for 2024-02-26 to 2024-03-12
_accrete_base AS (
  SELECT *, `happened` AS `_accrete_time`, DATE((`happened`), 'America/New_York') AS `_accrete_day`
  FROM (
    SELECT * FROM `raw`.`events` AS source_rows WHERE `happened` >= TIMESTAMP '2024-02-26 05:00:00+00' AND `happened` < TIMESTAMP '2024-03-13 04:00:00+00'
  ) AS _accrete_rows
)
SELECT
  `_accrete_day`,
  COUNT(*) AS `row_count`,
  SUM(CAST(FARM_FINGERPRINT(TO_JSON_STRING(STRUCT((`user_id`) AS f0))) AS BIGNUMERIC)) AS `row_hash`
FROM _accrete_base
GROUP BY `_accrete_day`;

CREATE OR REPLACE TABLE _accrete_scan_6 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
WITH
-- The rows of events for 2024-03-09
_accrete_base AS (
  SELECT *, `happened` AS `_accrete_time`, DATE((`happened`), 'America/New_York') AS `_accrete_day`
  FROM (
    SELECT * FROM `raw`.`events` AS source_rows WHERE `happened` >= TIMESTAMP '2024-03-09 05:00:00+00' AND `happened` < TIMESTAMP '2024-03-10 05:00:00+00'
  ) AS _accrete_rows
),
-- What the keys and the aggregates take from each row
_accrete_inputs AS (
  SELECT `_accrete_day` AS `day`, `user_id` AS `key_1`
  FROM _accrete_base
)
SELECT
  DATE '2024-03-09' AS `day`,
  `key_1`,
  CAST(COUNT(*) AS INT64) AS `row_count`,
  (CAST(FARM_FINGERPRINT(TO_JSON_STRING(STRUCT(`key_1` AS f0))) AS BIGNUMERIC) * COUNT(*)) AS `row_hash`
FROM _accrete_inputs
GROUP BY `key_1`;

SELECT 1 AS `found`
FROM _accrete_scan_6 AS scan
LEFT JOIN (
  SELECT *
  FROM `_accrete`.`activity__1_groups`
  WHERE `level` = 0
) AS g ON (IFNULL(NULLIF(TO_JSON_STRING(g.`key_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(scan.`key_1`), '-0'), '0'))
WHERE g.`leaf` IS NULL
  AND ((scan.`key_1` IS NULL) OR (scan.`key_1` < 0) OR (scan.`key_1` > 9223372036854775807))
LIMIT 1;

SELECT `day`, SUM(`row_count`) AS `n`, SUM(`row_hash`) AS `h`
FROM _accrete_scan_6
GROUP BY `day`;

MERGE INTO `_accrete`.`activity__1_days` AS _stored USING (
SELECT
  scan.`day`,
  CASE WHEN (g.`leaf` IS NULL) THEN ((-1) - CAST(scan.`key_1` AS INT64)) ELSE g.`leaf` END AS `leaf`,
  scan.`row_count`
FROM _accrete_scan_6 AS scan
LEFT JOIN `_accrete`.`activity__1_groups` AS g ON (g.`level` = 0) AND (IFNULL(NULLIF(TO_JSON_STRING(g.`key_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(scan.`key_1`), '-0'), '0'))
WHERE ((g.`leaf` IS NOT NULL) OR (NOT ((scan.`key_1` IS NULL) OR (scan.`key_1` < 0) OR (scan.`key_1` > 9223372036854775807))))
) AS _new ON FALSE
WHEN NOT MATCHED BY SOURCE AND ((`day` >= DATE '2024-03-09' AND `day` < DATE '2024-03-10')) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;

SELECT
  (SELECT COUNT(*) AS `n`
  FROM (
    SELECT `leaf`
    FROM `_accrete`.`activity__1_days`
    WHERE (`day` IS NOT NULL)
    GROUP BY `leaf`
  ) AS _accrete_rows) AS `all_groups`,
  (SELECT COUNT(*) AS `n`
  FROM `_accrete`.`activity__1_days`) AS `all_days`
FROM (
  SELECT 1 AS one
) AS _accrete_rows;

SELECT (CAST(COALESCE(CAST(NULL AS INT64), 0) AS INT64)) AS `idle_0`
FROM (
  SELECT 1 AS one
) AS _accrete_rows;

CREATE OR REPLACE TABLE _accrete_totals_7 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
WITH
-- Days that enter
_accrete_delta AS (
  SELECT
    `leaf` AS `gid`,
    GREATEST(CAST(DATE_DIFF(`day`, DATE '1970-01-01', DAY) AS INT64), 19791) AS `period`,
    CASE WHEN (`day` >= DATE '2024-03-03') THEN CAST(1 AS INT64) END AS `active_days_7d`,
    `day` AS `first_day_all_time`,
    `day` AS `last_day_all_time`,
    CASE WHEN (`day` >= DATE '2024-03-03') THEN `row_count` END AS `row_count_7d`,
    `row_count` AS `row_count_all_time`,
    CASE WHEN (`day` >= DATE '2024-03-09') THEN `row_count` END AS `row_count_now`
  FROM `_accrete`.`activity__1_days`
  WHERE (`day` < DATE '2024-03-12')
),
-- Days that leave 7d
_accrete_delta2 AS (
  SELECT
    `leaf` AS `gid`,
    GREATEST(CAST(DATE_DIFF(DATE_ADD(`day`, INTERVAL 7 DAY), DATE '1970-01-01', DAY) AS INT64), 19791) AS `period`,
    (-CAST(1 AS INT64)) AS `active_days_7d`,
    CAST(NULL AS DATE) AS `first_day_all_time`,
    CAST(NULL AS DATE) AS `last_day_all_time`,
    (-`row_count`) AS `row_count_7d`,
    CAST(NULL AS INT64) AS `row_count_all_time`,
    CAST(NULL AS INT64) AS `row_count_now`
  FROM `_accrete`.`activity__1_days`
  WHERE (`day` >= DATE '2024-03-03' AND `day` < DATE '2024-03-05')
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
    `gid`,
    `period`,
    CAST(SUM(deltas.`active_days_7d`) AS INT64) AS `active_days_7d`,
    MIN(deltas.`first_day_all_time`) AS `first_day_all_time`,
    MAX(deltas.`last_day_all_time`) AS `last_day_all_time`,
    CAST(SUM(deltas.`row_count_7d`) AS INT64) AS `row_count_7d`,
    CAST(SUM(deltas.`row_count_all_time`) AS INT64) AS `row_count_all_time`,
    CAST(SUM(deltas.`row_count_now`) AS INT64) AS `row_count_now`
  FROM _accrete_deltas AS deltas
  GROUP BY `gid`, `period`
)
SELECT
  `gid`,
  `period`,
  CAST(SUM(changes.`active_days_7d`) OVER (PARTITION BY `gid` ORDER BY `period` ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS INT64) AS `active_days_7d`,
  MIN(changes.`first_day_all_time`) OVER (PARTITION BY `gid` ORDER BY `period` ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS `first_day_all_time`,
  MAX(changes.`last_day_all_time`) OVER (PARTITION BY `gid` ORDER BY `period` ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS `last_day_all_time`,
  CAST(SUM(changes.`row_count_7d`) OVER (PARTITION BY `gid` ORDER BY `period` ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS INT64) AS `row_count_7d`,
  CAST(SUM(changes.`row_count_all_time`) OVER (PARTITION BY `gid` ORDER BY `period` ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS INT64) AS `row_count_all_time`,
  `row_count_now`,
  LEAD(`period`) OVER (PARTITION BY `gid` ORDER BY `period`) AS `next_period`
FROM _accrete_changes AS changes;

MERGE INTO `analytics`.`activity` AS _stored USING (
WITH
-- Days that enter
_accrete_delta AS (
  SELECT
    `leaf` AS `gid`,
    GREATEST(CAST(DATE_DIFF(`day`, DATE '1970-01-01', DAY) AS INT64), 19789) AS `period`,
    `row_count` AS `row_count_now`
  FROM `_accrete`.`activity__1_days`
  WHERE (`day` >= DATE '2024-03-07' AND `day` < DATE '2024-03-12')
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
  WHERE `row_count_now` > 0
),
-- Their metrics
_accrete_placed AS (
  SELECT
    `gid`,
    `period`,
    CAST(COALESCE((CAST(COALESCE(`row_count_now`, 0) AS INT64)), 0) AS INT64) AS `values_0`,
    CAST(1 AS INT64) AS `ones`,
    `period` AS `periods`
  FROM _accrete_cells
),
-- Each entity's recent periods
_accrete_histories AS (
  SELECT
    `gid`,
    BIT_OR(CASE WHEN (((19793 - `period`) >= 0) AND ((19793 - `period`) < 63)) THEN ((CAST(1 AS INT64)) << ((19793 - `period`))) ELSE 0 END) AS `bits_0`,
    ARRAY_AGG(_accrete_rows.`values_0` IGNORE NULLS ORDER BY `period`) AS `values_0`,
    ARRAY_AGG(_accrete_rows.`ones` IGNORE NULLS ORDER BY `period`) AS `ones`,
    ARRAY_AGG(_accrete_rows.`periods` IGNORE NULLS ORDER BY `period`) AS `periods`
  FROM (
    SELECT * FROM _accrete_placed AS p
  ) AS _accrete_rows
  GROUP BY `gid`
),
-- The entities that have a row
_accrete_present AS (
  SELECT
    CASE WHEN ((`row_count_now` > 0) OR (`row_count_all_time` > 0)) THEN totals.`gid` END AS `gid`
  FROM _accrete_totals_7 AS totals
  GROUP BY CASE WHEN ((`row_count_now` > 0) OR (`row_count_all_time` > 0)) THEN totals.`gid` END
),
-- With their keys and histories
_accrete_entities AS (
  SELECT
    present.*,
    CASE WHEN (present.`gid` < 0) THEN CAST(((-1) - present.`gid`) AS INT64) ELSE g.`key_1` END AS `key_1`,
    COALESCE(histories.`bits_0`, 0) AS `bits_0`,
    histories.`values_0`,
    histories.`ones`,
    histories.`periods`
  FROM _accrete_present AS present
  LEFT JOIN `_accrete`.`activity__1_groups` AS g ON g.`gid` = present.`gid`
  LEFT JOIN _accrete_histories AS histories ON histories.`gid` = present.`gid`
),
-- With their arrays
_accrete_arrays AS (
  SELECT
    *,
    ARRAY(SELECT IFNULL(`ones`[SAFE_OFFSET(_at)], CAST(0 AS INT64)) FROM UNNEST(GENERATE_ARRAY(0, 4)) AS _back LEFT JOIN UNNEST(`periods`) AS _place WITH OFFSET AS _at ON _place = 19793 - _back ORDER BY _back) AS `activity`,
    ARRAY(SELECT IFNULL(`values_0`[SAFE_OFFSET(_at)], CAST('0' AS INT64)) FROM UNNEST(GENERATE_ARRAY(0, 4)) AS _back LEFT JOIN UNNEST(`periods`) AS _place WITH OFFSET AS _at ON _place = 19793 - _back ORDER BY _back) AS `array_0`
  FROM _accrete_entities
),
-- The totals with their entity's arrays
_accrete_whole AS (
  SELECT totals.*, arrays.`key_1`, arrays.`bits_0`, arrays.`activity`, arrays.`array_0`
  FROM _accrete_arrays AS arrays
  JOIN _accrete_totals_7 AS totals ON totals.`gid` = arrays.`gid`
),
-- The groups that have a row, and until when nothing changes for them
_accrete_lasting AS (
  SELECT
    *,
    CASE WHEN (`row_count_all_time` > 0) THEN COALESCE((`next_period` - 1), 19793) ELSE `period` END AS `last_period`
  FROM _accrete_whole
  WHERE ((`row_count_now` > 0) OR (`row_count_all_time` > 0))
),
-- Once for each of those periods
_accrete_repeated AS (
  SELECT * FROM _accrete_lasting CROSS JOIN UNNEST(GENERATE_ARRAY(`period`, `last_period`)) AS `each_period`
),
-- Only running values last beyond their period
_accrete_cells2 AS (
  SELECT
    `gid`,
    `each_period` AS `period`,
    `key_1`,
    `bits_0`,
    `activity`,
    `array_0`,
    `active_days_7d`,
    `first_day_all_time`,
    `last_day_all_time`,
    `row_count_7d`,
    `row_count_all_time`,
    CASE WHEN (`each_period` = repeated.`period`) THEN repeated.`row_count_now` END AS `row_count_now`
  FROM _accrete_repeated AS repeated
),
-- Each cell with the bits of its own active periods
_accrete_snapshots AS (
  SELECT
    *,
    CASE WHEN ((19793 - `period`) < 63) THEN (`bits_0` >> ((19793 - `period`))) END AS `bits`
  FROM _accrete_cells2
)
SELECT
  LEAST(DATE_ADD(DATE '1970-01-01', INTERVAL `period` DAY), DATE '2024-03-11') AS `snapshot_date`,
  `key_1` AS `user_id`,
  `first_day_all_time` AS `first_active`,
  `last_day_all_time` AS `last_active`,
  `period` - CAST(DATE_DIFF(`last_day_all_time`, DATE '1970-01-01', DAY) AS INT64) AS `periods_since_active`,
  CASE WHEN ((`period` - CAST(DATE_DIFF(`first_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) = 0) THEN 'new' WHEN ((`period` - CAST(DATE_DIFF(`last_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) > 1) THEN 'stale' WHEN ((`period` - CAST(DATE_DIFF(`last_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) = 1) THEN 'churned' WHEN ((`bits` & 2) = 2) THEN 'retained' ELSE 'resurrected' END AS `state`,
  (`period` - CAST(DATE_DIFF(`last_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) = 0 AS `is_active`,
  COALESCE(`active_days_7d`, 0) > 0 AS `is_active_7d`,
  COALESCE(`active_days_7d`, 0) AS `days_active_7d`,
  ARRAY_SLICE(`activity`, (19793 - `period`), ((19793 - `period`)) + (LEAST(((`period` - CAST(DATE_DIFF(`first_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) + 1), 3)) - 1) AS `activity_array`,
  `bits` & 7 AS `activity_bits`,
  (CAST(COALESCE(`row_count_now`, 0) AS INT64)) AS `n`,
  (CAST(COALESCE(`row_count_7d`, 0) AS INT64)) AS `n_7d`,
  ARRAY_SLICE(`array_0`, (19793 - `period`), ((19793 - `period`)) + (LEAST(((`period` - CAST(DATE_DIFF(`first_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) + 1), 3)) - 1) AS `n_array`
FROM _accrete_snapshots
) AS _new ON FALSE
WHEN NOT MATCHED BY SOURCE AND ((`snapshot_date` >= DATE '2024-03-09' AND `snapshot_date` < DATE '2024-03-12')) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;

-- Through the API: drop _accrete.activity__1_checkpoint;

-- Through the API: create _accrete.activity__1_checkpoint (gid INT64, active_days_7d INT64, first_day_all_time DATE, last_day_all_time DATE, row_count_7d INT64, row_count_all_time INT64);

INSERT INTO `_accrete`.`activity__1_checkpoint`
SELECT
  `gid`,
  `active_days_7d`,
  `first_day_all_time`,
  `last_day_all_time`,
  `row_count_7d`,
  `row_count_all_time`
FROM _accrete_totals_7
WHERE ((`row_count_7d` > 0) OR (`row_count_all_time` > 0))
  AND `period` <= 19793
  AND ((`next_period` IS NULL) OR (`next_period` > 19793));

CREATE OR REPLACE TABLE _accrete_totals_8 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
WITH
-- Days that enter
_accrete_delta AS (
  SELECT
    `leaf` AS `gid`,
    GREATEST(CAST(DATE_DIFF(`day`, DATE '1970-01-01', DAY) AS INT64), 19792) AS `period`,
    `row_count` AS `row_count_now`
  FROM `_accrete`.`activity__1_days`
  WHERE (`day` >= DATE '2024-03-10' AND `day` < DATE '2024-03-13')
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
  WHERE `row_count_now` > 0
),
-- Their metrics
_accrete_placed AS (
  SELECT
    `gid`,
    `period`,
    CAST(COALESCE((CAST(COALESCE(`row_count_now`, 0) AS INT64)), 0) AS INT64) AS `values_0`,
    CAST(1 AS INT64) AS `ones`,
    `period` AS `periods`
  FROM _accrete_cells
),
-- Each entity's recent periods
_accrete_histories AS (
  SELECT
    `gid`,
    BIT_OR(CASE WHEN (((19794 - `period`) >= 0) AND ((19794 - `period`) < 63)) THEN ((CAST(1 AS INT64)) << ((19794 - `period`))) ELSE 0 END) AS `bits_0`,
    ARRAY_AGG(_accrete_rows.`values_0` IGNORE NULLS ORDER BY `period`) AS `values_0`,
    ARRAY_AGG(_accrete_rows.`ones` IGNORE NULLS ORDER BY `period`) AS `ones`,
    ARRAY_AGG(_accrete_rows.`periods` IGNORE NULLS ORDER BY `period`) AS `periods`
  FROM (
    SELECT * FROM _accrete_placed AS p
  ) AS _accrete_rows
  GROUP BY `gid`
),
-- Days that enter
_accrete_delta2 AS (
  SELECT
    `leaf` AS `gid`,
    CAST(19794 AS INT64) AS `period`,
    CAST(1 AS INT64) AS `active_days_7d`,
    `day` AS `first_day_all_time`,
    `day` AS `last_day_all_time`,
    `row_count` AS `row_count_7d`,
    `row_count` AS `row_count_all_time`,
    `row_count` AS `row_count_now`
  FROM `_accrete`.`activity__1_days`
  WHERE (`day` >= DATE '2024-03-12' AND `day` < DATE '2024-03-13')
),
-- Days that leave 7d
_accrete_delta3 AS (
  SELECT
    `leaf` AS `gid`,
    CAST(19794 AS INT64) AS `period`,
    (-CAST(1 AS INT64)) AS `active_days_7d`,
    CAST(NULL AS DATE) AS `first_day_all_time`,
    CAST(NULL AS DATE) AS `last_day_all_time`,
    (-`row_count`) AS `row_count_7d`,
    CAST(NULL AS INT64) AS `row_count_all_time`,
    CAST(NULL AS INT64) AS `row_count_now`
  FROM `_accrete`.`activity__1_days`
  WHERE (`day` >= DATE '2024-03-05' AND `day` < DATE '2024-03-06')
),
-- The windows at the end of the period before
_accrete_delta4 AS (
  SELECT
    `gid`,
    CAST(19794 AS INT64) AS `period`,
    `active_days_7d`,
    `first_day_all_time`,
    `last_day_all_time`,
    `row_count_7d`,
    `row_count_all_time`,
    CAST(NULL AS INT64) AS `row_count_now`
  FROM `_accrete`.`activity__1_checkpoint`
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
    `gid`,
    `period`,
    CAST(SUM(deltas.`active_days_7d`) AS INT64) AS `active_days_7d`,
    MIN(deltas.`first_day_all_time`) AS `first_day_all_time`,
    MAX(deltas.`last_day_all_time`) AS `last_day_all_time`,
    CAST(SUM(deltas.`row_count_7d`) AS INT64) AS `row_count_7d`,
    CAST(SUM(deltas.`row_count_all_time`) AS INT64) AS `row_count_all_time`,
    CAST(SUM(deltas.`row_count_now`) AS INT64) AS `row_count_now`
  FROM _accrete_deltas2 AS deltas
  GROUP BY `gid`, `period`
)
SELECT
  windows.*,
  CASE WHEN (windows.`gid` < 0) THEN CAST(((-1) - windows.`gid`) AS INT64) ELSE g.`key_1` END AS `key_1`,
  COALESCE(histories.`bits_0`, 0) AS `bits_0`,
  histories.`values_0`,
  histories.`ones`,
  histories.`periods`
FROM _accrete_windows AS windows
LEFT JOIN `_accrete`.`activity__1_groups` AS g ON g.`gid` = windows.`gid`
LEFT JOIN _accrete_histories AS histories ON histories.`gid` = windows.`gid`;

MERGE INTO `analytics`.`activity` AS _stored USING (
WITH
-- All entities
_accrete_everyone AS (
  SELECT *
  FROM _accrete_totals_8
  WHERE `first_day_all_time` <= DATE '2024-03-10'
  UNION ALL
  SELECT *
  FROM _accrete_totals_8
  WHERE (NOT (`first_day_all_time` <= DATE '2024-03-10'))
),
-- With their arrays
_accrete_arrays AS (
  SELECT
    *,
    ARRAY(SELECT IFNULL(`ones`[SAFE_OFFSET(_at)], CAST(0 AS INT64)) FROM UNNEST(GENERATE_ARRAY(0, 2)) AS _back LEFT JOIN UNNEST(`periods`) AS _place WITH OFFSET AS _at ON _place = 19794 - _back ORDER BY _back) AS `activity`,
    ARRAY(SELECT IFNULL(`values_0`[SAFE_OFFSET(_at)], CAST('0' AS INT64)) FROM UNNEST(GENERATE_ARRAY(0, 2)) AS _back LEFT JOIN UNNEST(`periods`) AS _place WITH OFFSET AS _at ON _place = 19794 - _back ORDER BY _back) AS `array_0`
  FROM _accrete_everyone
),
-- The groups that have a row
_accrete_cells AS (
  SELECT *
  FROM _accrete_arrays
  WHERE ((`row_count_now` > 0) OR (`row_count_all_time` > 0))
),
-- Each cell with the bits of its own active periods
_accrete_snapshots AS (
  SELECT *, `bits_0` AS `bits`
  FROM _accrete_cells
)
SELECT
  LEAST(DATE_ADD(DATE '1970-01-01', INTERVAL `period` DAY), DATE '2024-03-12') AS `snapshot_date`,
  `key_1` AS `user_id`,
  `first_day_all_time` AS `first_active`,
  `last_day_all_time` AS `last_active`,
  `period` - CAST(DATE_DIFF(`last_day_all_time`, DATE '1970-01-01', DAY) AS INT64) AS `periods_since_active`,
  CASE WHEN ((`period` - CAST(DATE_DIFF(`first_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) = 0) THEN 'new' WHEN ((`period` - CAST(DATE_DIFF(`last_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) > 1) THEN 'stale' WHEN ((`period` - CAST(DATE_DIFF(`last_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) = 1) THEN 'churned' WHEN ((`bits` & 2) = 2) THEN 'retained' ELSE 'resurrected' END AS `state`,
  (`period` - CAST(DATE_DIFF(`last_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) = 0 AS `is_active`,
  COALESCE(`active_days_7d`, 0) > 0 AS `is_active_7d`,
  COALESCE(`active_days_7d`, 0) AS `days_active_7d`,
  CASE WHEN (`first_day_all_time` <= DATE '2024-03-10') THEN `activity` ELSE ARRAY_SLICE(`activity`, 0, 0 + (LEAST(((`period` - CAST(DATE_DIFF(`first_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) + 1), 3)) - 1) END AS `activity_array`,
  `bits` & 7 AS `activity_bits`,
  (CAST(COALESCE(`row_count_now`, 0) AS INT64)) AS `n`,
  (CAST(COALESCE(`row_count_7d`, 0) AS INT64)) AS `n_7d`,
  CASE WHEN (`first_day_all_time` <= DATE '2024-03-10') THEN `array_0` ELSE ARRAY_SLICE(`array_0`, 0, 0 + (LEAST(((`period` - CAST(DATE_DIFF(`first_day_all_time`, DATE '1970-01-01', DAY) AS INT64)) + 1), 3)) - 1) END AS `n_array`
FROM _accrete_snapshots
) AS _new ON FALSE
WHEN NOT MATCHED BY SOURCE AND ((`snapshot_date` >= DATE '2024-03-12' AND `snapshot_date` < DATE '2024-03-13')) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;

-- Through the API: drop _accrete.activity__1_checkpoint;

-- Through the API: create _accrete.activity__1_checkpoint (gid INT64, active_days_7d INT64, first_day_all_time DATE, last_day_all_time DATE, row_count_7d INT64, row_count_all_time INT64, period INT64, bits_0 INT64, key_1 INT64, values_0 ARRAY<INT64>, ones ARRAY<INT64>, periods ARRAY<INT64>);

INSERT INTO `_accrete`.`activity__1_checkpoint`
SELECT
  `gid`,
  `active_days_7d`,
  `first_day_all_time`,
  `last_day_all_time`,
  `row_count_7d`,
  `row_count_all_time`,
  `period`,
  `bits_0`,
  `key_1`,
  `values_0`,
  `ones`,
  `periods`
FROM _accrete_totals_8
WHERE `first_day_all_time` <= DATE '2024-03-10'
UNION ALL
SELECT
  `gid`,
  `active_days_7d`,
  `first_day_all_time`,
  `last_day_all_time`,
  `row_count_7d`,
  `row_count_all_time`,
  `period`,
  `bits_0`,
  `key_1`,
  `values_0`,
  `ones`,
  `periods`
FROM _accrete_totals_8
WHERE (NOT (`first_day_all_time` <= DATE '2024-03-10'));

SELECT `key_1`
FROM `_accrete`.`history__1_history`
GROUP BY `key_1`
HAVING COUNT(*) > 1
LIMIT 1;

WITH
-- The rows of events for 2024-02-26 to 2024-03-12
_accrete_base AS (
  SELECT *, `happened` AS `_accrete_time`, DATE((`happened`), 'America/New_York') AS `_accrete_day`
  FROM (
    SELECT * FROM `raw`.`events` AS source_rows WHERE `happened` >= TIMESTAMP '2024-02-26 05:00:00+00' AND `happened` < TIMESTAMP '2024-03-13 04:00:00+00'
  ) AS _accrete_rows
)
SELECT
  `_accrete_day`,
  COUNT(*) AS `row_count`,
  SUM(CAST(FARM_FINGERPRINT(TO_JSON_STRING(STRUCT((`user_id`) AS f0, (CASE WHEN (qty = 0) THEN NULL ELSE `city` END) AS f1, ((id)) AS f2, (CASE WHEN (qty = 0) THEN TRUE ELSE FALSE END) AS f3, (_accrete_time) AS f4))) AS BIGNUMERIC)) AS `row_hash`
FROM _accrete_base
GROUP BY `_accrete_day`;

CREATE OR REPLACE TABLE _accrete_changes_9 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
WITH
-- The rows of events for 2024-03-09
_accrete_base AS (
  SELECT *, `happened` AS `_accrete_time`, DATE((`happened`), 'America/New_York') AS `_accrete_day`
  FROM (
    SELECT * FROM `raw`.`events` AS source_rows WHERE `happened` >= TIMESTAMP '2024-03-09 05:00:00+00' AND `happened` < TIMESTAMP '2024-03-10 05:00:00+00'
  ) AS _accrete_rows
),
-- What each row says about its key
_accrete_readings AS (
  SELECT
    `user_id` AS `key_1`,
    CASE WHEN (qty = 0) THEN NULL ELSE `city` END AS `value_1`,
    (id) AS `order_1`,
    CASE WHEN (qty = 0) THEN TRUE ELSE FALSE END AS `is_deletion`,
    _accrete_time AS `valid_from`,
    `_accrete_day` AS `read_on`,
    CAST(FARM_FINGERPRINT(TO_JSON_STRING(STRUCT((`user_id`) AS f0, (CASE WHEN (qty = 0) THEN NULL ELSE `city` END) AS f1, ((id)) AS f2, (CASE WHEN (qty = 0) THEN TRUE ELSE FALSE END) AS f3, (_accrete_time) AS f4))) AS BIGNUMERIC) AS `row_hash`
  FROM _accrete_base
),
-- Whether each is the greatest of its key and time
_accrete_ranked AS (
  SELECT
    *,
    RANK() OVER (PARTITION BY IFNULL(NULLIF(TO_JSON_STRING(`key_1`), '-0'), '0'), IFNULL(NULLIF(TO_JSON_STRING(`valid_from`), '-0'), '0') ORDER BY `order_1` DESC NULLS LAST) = 1 AS `wins`
  FROM _accrete_readings
)
SELECT
  `key_1`,
  `value_1`,
  `is_deletion`,
  `valid_from`,
  `read_on`,
  `wins`,
  COUNT(*) AS `row_count`,
  SUM(`row_hash`) AS `hash_sum`
FROM _accrete_ranked
GROUP BY `key_1`, `value_1`, `is_deletion`, `valid_from`, `read_on`, `wins`;

WITH
-- The first key and time with rows that differ
_accrete_first_conflict AS (
  SELECT `key_1`, `valid_from`
  FROM _accrete_changes_9
  WHERE `wins`
  GROUP BY `key_1`, `valid_from`
  HAVING COUNT(*) > 1
  ORDER BY `valid_from` NULLS LAST, `key_1` NULLS LAST
  LIMIT 1
)
SELECT `key_1`, `value_1`, `valid_from`, `is_deletion`
FROM (
  SELECT whole.*
  FROM (
    SELECT *
    FROM _accrete_changes_9
    WHERE `wins`
  ) AS whole
  JOIN _accrete_first_conflict AS chosen ON (IFNULL(NULLIF(TO_JSON_STRING(whole.`key_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(chosen.`key_1`), '-0'), '0')) AND (IFNULL(NULLIF(TO_JSON_STRING(whole.`valid_from`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(chosen.`valid_from`), '-0'), '0'))
) AS _accrete_rows
LIMIT 5;

SELECT `read_on`, SUM(`row_count`) AS `day_rows`, SUM(`hash_sum`) AS `day_hash`
FROM _accrete_changes_9
GROUP BY `read_on`;

MERGE INTO `_accrete`.`history__1_history` AS _stored USING (
SELECT `key_1`, `value_1`, `is_deletion`, `valid_from`, `read_on`
FROM _accrete_changes_9
WHERE `wins`
) AS _new ON FALSE
WHEN NOT MATCHED BY SOURCE AND ((`read_on` >= DATE '2024-03-09' AND `read_on` < DATE '2024-03-10')) THEN DELETE
WHEN NOT MATCHED THEN INSERT ROW;

CREATE OR REPLACE TABLE _accrete_wanted_10 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
WITH
-- Each change beside the one before it
_accrete_paired AS (
  SELECT
    `key_1`,
    `value_1`,
    `is_deletion`,
    `valid_from`,
    LAG(`is_deletion`) OVER (PARTITION BY IFNULL(NULLIF(TO_JSON_STRING(`key_1`), '-0'), '0') ORDER BY `valid_from`) AS `last_is_deletion`,
    LAG(`value_1`) OVER (PARTITION BY IFNULL(NULLIF(TO_JSON_STRING(`key_1`), '-0'), '0') ORDER BY `valid_from`) AS `last_value_1`
  FROM `_accrete`.`history__1_history`
  WHERE `read_on` <= DATE '2024-03-12'
),
-- The changes that alter something, each until the next
_accrete_turns AS (
  SELECT
    `key_1`,
    `value_1`,
    `is_deletion`,
    `valid_from`,
    LEAD(`valid_from`) OVER (PARTITION BY IFNULL(NULLIF(TO_JSON_STRING(`key_1`), '-0'), '0') ORDER BY `valid_from`) AS `valid_to`
  FROM _accrete_paired
  WHERE (NOT ((IFNULL(NULLIF(TO_JSON_STRING(`is_deletion`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(`last_is_deletion`), '-0'), '0')) AND (IFNULL(NULLIF(TO_JSON_STRING(`value_1`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(`last_value_1`), '-0'), '0'))))
),
-- A deletion ends a version and begins none
_accrete_versions AS (
  SELECT `key_1`, `value_1`, `valid_from`, `valid_to`
  FROM _accrete_turns
  WHERE (NOT `is_deletion`)
)
SELECT
  `key_1` AS `user_id`,
  `value_1` AS `city`,
  `valid_from`,
  COALESCE(versions.`valid_to`, TIMESTAMP '9999-12-31 05:00:00+00') AS `valid_to`,
  versions.`valid_to` IS NULL AS `is_current`
FROM _accrete_versions AS versions;

CREATE OR REPLACE TABLE _accrete_keys_11 OPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 48 HOUR)) AS
WITH
-- The rows as they should be and as they are
_accrete_both AS (
  SELECT `user_id`, `city`, `valid_from`, `valid_to`, `is_current`, 1 AS `_accrete_side`
  FROM _accrete_wanted_10
  UNION ALL
  SELECT `user_id`, `city`, `valid_from`, `valid_to`, `is_current`, (-1) AS `_accrete_side`
  FROM `analytics`.`history`
),
-- The rows that only one side has
_accrete_unmatched AS (
  SELECT `user_id`, `city`, `valid_from`, `valid_to`, `is_current`
  FROM _accrete_both
  GROUP BY `user_id`, `city`, `valid_from`, `valid_to`, `is_current`
  HAVING SUM(`_accrete_side`) <> 0
)
SELECT `user_id`
FROM _accrete_unmatched
GROUP BY `user_id`;

BEGIN TRANSACTION
;
DELETE FROM `analytics`.`history` AS _stored WHERE EXISTS (SELECT 1 FROM _accrete_keys_11 AS _replaced WHERE (IFNULL(NULLIF(TO_JSON_STRING(_stored.`user_id`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(_replaced.`user_id`), '-0'), '0')))
;
INSERT INTO `analytics`.`history`
SELECT whole.*
FROM _accrete_wanted_10 AS whole
JOIN _accrete_keys_11 AS chosen ON (IFNULL(NULLIF(TO_JSON_STRING(whole.`user_id`), '-0'), '0') = IFNULL(NULLIF(TO_JSON_STRING(chosen.`user_id`), '-0'), '0'))
;
COMMIT TRANSACTION;

