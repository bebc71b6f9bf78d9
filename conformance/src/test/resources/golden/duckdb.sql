-- daily: Read 2024-02-26 to 2024-03-12 into partial aggregates
WITH
-- The rows of events for 2024-02-26 to 2024-03-12
_accrete_base AS (
  SELECT *, "happened" AS _accrete_time, CAST("happened" AS DATE) AS _accrete_day
  FROM (SELECT * FROM "raw"."events" AS source_rows WHERE "happened" >= TIMESTAMPTZ '2024-02-26 00:00:00' AND "happened" < TIMESTAMPTZ '2024-03-13 00:00:00') AS base
),
-- Join region
_accrete_join_1 AS (
  SELECT base.*, r.region FROM _accrete_base AS base LEFT JOIN "raw"."regions" AS r ON r.city = base.city
),
-- The rows that count
_accrete_rows AS (
  SELECT *
  FROM _accrete_join_1
  WHERE _accrete_time IS NOT NULL
),
-- What the keys and the aggregates take from each row
_accrete_inputs AS (
  SELECT _accrete_day AS day, "region" AS key_1, (amount) AS in_amount, (user_id) AS in_user_id
  FROM _accrete_rows
)
SELECT
  day,
  key_1,
  in_user_id,
  CAST(COUNT(in_amount) AS BIGINT) AS count_amount,
  CAST(MIN(in_amount) AS DECIMAL(18,2)) AS min_amount,
  CAST(COUNT(*) AS BIGINT) AS row_count,
  CAST(SUM(in_amount) AS DECIMAL(38,2)) AS sum_amount,
  SUM(CAST(hash(hash(1, key_1, CASE WHEN strlen(key_1) > 12 THEN substr(key_1, 4) END, in_amount, in_user_id)) >> 1 AS BIGINT)) AS row_hash
FROM _accrete_inputs
GROUP BY day, key_1, in_user_id;

-- daily: Note when each distinct (user_id) last appeared
WITH
-- The values of 2024-02-26 to 2024-03-12
fresh AS (
  SELECT day, leaf, x
  FROM "_accrete"."daily__1_present_user_id"
  WHERE day >= DATE '2024-02-26' AND day < DATE '2024-03-13'
),
-- When they were in each leaf before
earlier AS (
  SELECT day, leaf, x
  FROM (SELECT day, leaf, x
  FROM "_accrete"."daily__1_present_user_id"
  WHERE day < DATE '2024-02-26') AS history
  WHERE x IN (SELECT x FROM fresh)
),
-- Both together
appearances AS (
  SELECT day, leaf, x FROM fresh
  UNION ALL
  SELECT MAX(day) AS day, leaf, x
  FROM earlier
  GROUP BY leaf, x
),
-- Values that are in more than one leaf
roaming AS (
  SELECT x
  FROM appearances
  GROUP BY x
  HAVING MIN(leaf) <> MAX(leaf)
),
-- The pairs of the others
settled_pairs AS (
  SELECT day, leaf, LAG(day) OVER (PARTITION BY a.x ORDER BY day) AS previous
  FROM appearances AS a
  LEFT JOIN roaming AS r ON r.x = a.x
  WHERE r.x IS NULL
),
-- Counted
settled AS (
  SELECT day, leaf, previous, SUM(1) AS n
  FROM settled_pairs
  WHERE day >= DATE '2024-02-26'
  GROUP BY day, leaf, previous
),
-- The roaming values in each of their groups
roaming_days AS (
  SELECT DISTINCT d.day, g.gid, d.x
  FROM appearances AS d
  JOIN "_accrete"."daily__1_groups" AS g ON g.leaf = d.leaf
  WHERE d.x IN (SELECT x FROM roaming)
),
-- Each appearance, and the one before
roaming_pairs AS (
  SELECT *, LAG(day) OVER (PARTITION BY gid, x ORDER BY day) AS previous
  FROM roaming_days
),
-- Both kinds
linked AS (
  SELECT d.day, g.gid, d.previous, d.n
  FROM settled AS d
  JOIN "_accrete"."daily__1_groups" AS g ON g.leaf = d.leaf
  UNION ALL
  SELECT day, gid, previous, 1
  FROM roaming_pairs
  WHERE day >= DATE '2024-02-26'
)
SELECT day, gid, previous, CAST(SUM(linked.n) AS BIGINT) AS n
FROM linked
GROUP BY day, gid, previous;

-- daily: Write the periods of 2024-02-26 to 2024-03-12
WITH
-- The periods whose 7d holds each day
held_7d_days AS (
  SELECT
    g.gid AS gid,
    GREATEST(CAST((d.day - (DATE '1970-01-01')) AS BIGINT), 19779) AS first_period,
    CASE WHEN d.day >= DATE '2024-03-06' THEN 19794 ELSE CAST((((d.day + CAST(7 AS INTEGER))) - (DATE '1970-01-01')) AS BIGINT) - 1 END AS last_period,
    d.min_amount AS min_amount_7d
  FROM "_accrete"."daily__1_days" AS d
  JOIN "_accrete"."daily__1_groups" AS g ON g.leaf = d.leaf
  WHERE d.day >= DATE '2024-02-20' AND d.day < DATE '2024-03-13'
),
-- Days that go to the same periods, merged
held_7d AS (
  SELECT gid, first_period, last_period, MIN(min_amount_7d) AS min_amount_7d
  FROM held_7d_days
  WHERE first_period <= last_period
  GROUP BY gid, first_period, last_period
),
-- Once for each of those periods
held_7d_each AS (
  SELECT *, unnest(range(CAST(first_period AS BIGINT), CAST(last_period AS BIGINT) + 1)) AS period FROM held_7d
),
-- What enters and leaves each group's windows
events AS (
  -- days that enter
  SELECT
    g.gid AS gid,
    GREATEST(CAST((d.day - (DATE '1970-01-01')) AS BIGINT), 19779) AS period,
    d.count_amount AS count_amount_7d,
    CASE WHEN d.day >= DATE '2024-02-26' THEN d.count_amount END AS count_amount_now,
    CAST(NULL AS BIGINT) AS distinct_user_id_7d,
    CAST(NULL AS BIGINT) AS distinct_user_id_now,
    CAST(NULL AS DECIMAL(18,2)) AS min_amount_7d,
    CASE WHEN d.day >= DATE '2024-02-26' THEN d.min_amount END AS min_amount_now,
    d.row_count AS row_count_7d,
    CASE WHEN d.day >= DATE '2024-02-26' THEN d.row_count END AS row_count_now,
    d.sum_amount AS sum_amount_7d,
    CASE WHEN d.day >= DATE '2024-02-26' THEN d.sum_amount END AS sum_amount_now
  FROM "_accrete"."daily__1_days" AS d
  JOIN "_accrete"."daily__1_groups" AS g ON g.leaf = d.leaf
  WHERE d.day >= DATE '2024-02-20' AND d.day < DATE '2024-03-13'
  UNION ALL
  -- days that leave 7d
  SELECT
    g.gid AS gid,
    GREATEST(CAST((((d.day + CAST(7 AS INTEGER))) - (DATE '1970-01-01')) AS BIGINT), 19779) AS period,
    -d.count_amount AS count_amount_7d,
    CAST(NULL AS BIGINT) AS count_amount_now,
    CAST(NULL AS BIGINT) AS distinct_user_id_7d,
    CAST(NULL AS BIGINT) AS distinct_user_id_now,
    CAST(NULL AS DECIMAL(18,2)) AS min_amount_7d,
    CAST(NULL AS DECIMAL(18,2)) AS min_amount_now,
    -d.row_count AS row_count_7d,
    CAST(NULL AS BIGINT) AS row_count_now,
    -d.sum_amount AS sum_amount_7d,
    CAST(NULL AS DECIMAL(38,2)) AS sum_amount_now
  FROM "_accrete"."daily__1_days" AS d
  JOIN "_accrete"."daily__1_groups" AS g ON g.leaf = d.leaf
  WHERE d.day >= DATE '2024-02-20' AND d.day < DATE '2024-03-06'
  UNION ALL
  -- what 7d merges afresh
  SELECT
    gid,
    period,
    CAST(NULL AS BIGINT) AS count_amount_7d,
    CAST(NULL AS BIGINT) AS count_amount_now,
    CAST(NULL AS BIGINT) AS distinct_user_id_7d,
    CAST(NULL AS BIGINT) AS distinct_user_id_now,
    min_amount_7d,
    CAST(NULL AS DECIMAL(18,2)) AS min_amount_now,
    CAST(NULL AS BIGINT) AS row_count_7d,
    CAST(NULL AS BIGINT) AS row_count_now,
    CAST(NULL AS DECIMAL(38,2)) AS sum_amount_7d,
    CAST(NULL AS DECIMAL(38,2)) AS sum_amount_now
  FROM held_7d_each
  UNION ALL
  -- values that are new to a window
  SELECT
    d.gid AS gid,
    GREATEST(CAST((d.day - (DATE '1970-01-01')) AS BIGINT), 19779) AS period,
    CAST(NULL AS BIGINT) AS count_amount_7d,
    CAST(NULL AS BIGINT) AS count_amount_now,
    CASE WHEN (d.previous IS NULL OR d.previous < DATE '2024-02-20' OR (d.previous + CAST(7 AS INTEGER)) <= d.day) THEN d.n END AS distinct_user_id_7d,
    CASE WHEN d.day >= DATE '2024-02-26' AND (d.previous IS NULL OR d.previous < DATE '2024-02-26' OR (d.previous + CAST(1 AS INTEGER)) <= d.day) THEN d.n END AS distinct_user_id_now,
    CAST(NULL AS DECIMAL(18,2)) AS min_amount_7d,
    CAST(NULL AS DECIMAL(18,2)) AS min_amount_now,
    CAST(NULL AS BIGINT) AS row_count_7d,
    CAST(NULL AS BIGINT) AS row_count_now,
    CAST(NULL AS DECIMAL(38,2)) AS sum_amount_7d,
    CAST(NULL AS DECIMAL(38,2)) AS sum_amount_now
  FROM "_accrete"."daily__1_notes_user_id" AS d
  WHERE d.day >= DATE '2024-02-20' AND d.day < DATE '2024-03-13'
  UNION ALL
  -- days that leave 7d
  SELECT
    d.gid AS gid,
    GREATEST(CAST((((d.day + CAST(7 AS INTEGER))) - (DATE '1970-01-01')) AS BIGINT), 19779) AS period,
    CAST(NULL AS BIGINT) AS count_amount_7d,
    CAST(NULL AS BIGINT) AS count_amount_now,
    -d.n AS distinct_user_id_7d,
    CAST(NULL AS BIGINT) AS distinct_user_id_now,
    CAST(NULL AS DECIMAL(18,2)) AS min_amount_7d,
    CAST(NULL AS DECIMAL(18,2)) AS min_amount_now,
    CAST(NULL AS BIGINT) AS row_count_7d,
    CAST(NULL AS BIGINT) AS row_count_now,
    CAST(NULL AS DECIMAL(38,2)) AS sum_amount_7d,
    CAST(NULL AS DECIMAL(38,2)) AS sum_amount_now
  FROM "_accrete"."daily__1_notes_user_id" AS d
  WHERE d.day >= DATE '2024-02-20' AND d.day < DATE '2024-03-06'
  UNION ALL
  -- values that stay in 7d by a later day
  SELECT
    d.gid AS gid,
    GREATEST(CAST((((d.previous + CAST(7 AS INTEGER))) - (DATE '1970-01-01')) AS BIGINT), 19779) AS period,
    CAST(NULL AS BIGINT) AS count_amount_7d,
    CAST(NULL AS BIGINT) AS count_amount_now,
    d.n AS distinct_user_id_7d,
    CAST(NULL AS BIGINT) AS distinct_user_id_now,
    CAST(NULL AS DECIMAL(18,2)) AS min_amount_7d,
    CAST(NULL AS DECIMAL(18,2)) AS min_amount_now,
    CAST(NULL AS BIGINT) AS row_count_7d,
    CAST(NULL AS BIGINT) AS row_count_now,
    CAST(NULL AS DECIMAL(38,2)) AS sum_amount_7d,
    CAST(NULL AS DECIMAL(38,2)) AS sum_amount_now
  FROM "_accrete"."daily__1_notes_user_id" AS d
  WHERE d.day >= DATE '2024-02-20' AND d.day < DATE '2024-03-13'
    AND d.previous >= DATE '2024-02-20' AND d.previous < DATE '2024-03-06'
    AND (d.previous + CAST(7 AS INTEGER)) > d.day
),
-- Added up by group and period
changes AS (
  SELECT
    gid,
    period,
    CAST(SUM(count_amount_7d) AS BIGINT) AS count_amount_7d,
    CAST(SUM(count_amount_now) AS BIGINT) AS count_amount_now,
    CAST(SUM(distinct_user_id_7d) AS BIGINT) AS distinct_user_id_7d,
    CAST(SUM(distinct_user_id_now) AS BIGINT) AS distinct_user_id_now,
    MIN(min_amount_7d) AS min_amount_7d,
    MIN(min_amount_now) AS min_amount_now,
    CAST(SUM(row_count_7d) AS BIGINT) AS row_count_7d,
    CAST(SUM(row_count_now) AS BIGINT) AS row_count_now,
    CAST(SUM(sum_amount_7d) AS DECIMAL(38,2)) AS sum_amount_7d,
    CAST(SUM(sum_amount_now) AS DECIMAL(38,2)) AS sum_amount_now
  FROM events
  GROUP BY gid, period
),
-- Each group's windows, where they change
totals AS (
  SELECT
    gid, period,
    CAST(SUM(count_amount_7d) OVER (PARTITION BY gid ORDER BY period ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS BIGINT) AS count_amount_7d,
    count_amount_now,
    CAST(SUM(distinct_user_id_7d) OVER (PARTITION BY gid ORDER BY period ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS BIGINT) AS distinct_user_id_7d,
    distinct_user_id_now,
    min_amount_7d,
    min_amount_now,
    CAST(SUM(row_count_7d) OVER (PARTITION BY gid ORDER BY period ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS BIGINT) AS row_count_7d,
    row_count_now,
    CAST(SUM(sum_amount_7d) OVER (PARTITION BY gid ORDER BY period ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS DECIMAL(38,2)) AS sum_amount_7d,
    sum_amount_now,
    LEAD(period) OVER (PARTITION BY gid ORDER BY period) AS next_period
  FROM changes
),
-- The groups that have a row, and until when nothing changes for them
lasting AS (
  SELECT
    *,
    CASE WHEN row_count_7d > 0 THEN COALESCE(next_period - 1, 19794) ELSE period END AS last_period
  FROM totals
  WHERE (row_count_now > 0 OR row_count_7d > 0)
),
-- Once for each of those periods
repeated AS (
  SELECT *, unnest(range(CAST(period AS BIGINT), CAST(last_period AS BIGINT) + 1)) AS each_period FROM lasting
),
-- Only running values last beyond their period
cells AS (
  SELECT
    gid,
    each_period AS period,
    count_amount_7d,
    CASE WHEN each_period = repeated.period THEN count_amount_now END AS count_amount_now,
    distinct_user_id_7d,
    CASE WHEN each_period = repeated.period THEN distinct_user_id_now END AS distinct_user_id_now,
    CASE WHEN each_period = repeated.period THEN min_amount_7d END AS min_amount_7d,
    CASE WHEN each_period = repeated.period THEN min_amount_now END AS min_amount_now,
    row_count_7d,
    CASE WHEN each_period = repeated.period THEN row_count_now END AS row_count_now,
    sum_amount_7d,
    CASE WHEN each_period = repeated.period THEN sum_amount_now END AS sum_amount_now
  FROM repeated
),
-- The table's columns
_accrete_finished AS (
  SELECT
    ((DATE '1970-01-01') + CAST(c.period AS INTEGER)) AS period_start,
    CASE WHEN g.all_1 THEN 'all' ELSE g.key_1 END AS "region",
    (CASE WHEN c.count_amount_now > 0 THEN c.sum_amount_now END) AS "total",
    (CASE WHEN c.count_amount_7d > 0 THEN c.sum_amount_7d END) AS "total_7d",
    CAST(COALESCE(c.distinct_user_id_now, 0) AS BIGINT) AS "users",
    CAST(COALESCE(c.distinct_user_id_7d, 0) AS BIGINT) AS "users_7d",
    c.min_amount_now AS "low",
    c.min_amount_7d AS "low_7d"
  FROM cells AS c
  JOIN "_accrete"."daily__1_groups" AS g ON g.gid = c.gid AND g.gid = g.leaf * 2 + g.level
)
SELECT *
FROM _accrete_finished;

-- activity: Read 2024-02-26 to 2024-03-12 into partial aggregates
WITH
-- The rows of events for 2024-02-26 to 2024-03-12
_accrete_base AS (
  SELECT *, "happened" AS _accrete_time, CAST("happened" AS DATE) AS _accrete_day
  FROM (SELECT * FROM "raw"."events" AS source_rows WHERE "happened" >= TIMESTAMPTZ '2024-02-26 00:00:00' AND "happened" < TIMESTAMPTZ '2024-03-13 00:00:00') AS base
),
-- What the keys and the aggregates take from each row
_accrete_inputs AS (
  SELECT _accrete_day AS day, "user_id" AS key_1
  FROM _accrete_base
)
SELECT
  day,
  key_1,
  CAST(COUNT(*) AS BIGINT) AS row_count,
  CAST(CAST(hash(hash(1, key_1)) >> 1 AS BIGINT) AS HUGEINT) * COUNT(*) AS row_hash
FROM _accrete_inputs
GROUP BY day, key_1;

-- activity: Write the periods of 2024-02-26 to 2024-03-12
WITH
-- What enters and leaves each group's windows
events AS (
  -- days that enter
  SELECT
    d.leaf AS gid,
    GREATEST(CAST((d.day - (DATE '1970-01-01')) AS BIGINT), 19779) AS period,
    CASE WHEN d.day >= DATE '2024-02-20' THEN CAST(1 AS BIGINT) END AS active_days_7d,
    d.day AS first_day_all_time,
    d.day AS last_day_all_time,
    CASE WHEN d.day >= DATE '2024-02-20' THEN d.row_count END AS row_count_7d,
    d.row_count AS row_count_all_time,
    CASE WHEN d.day >= DATE '2024-02-26' THEN d.row_count END AS row_count_now
  FROM "_accrete"."activity__1_days" AS d
  WHERE d.day < DATE '2024-03-13'
  UNION ALL
  -- days that leave 7d
  SELECT
    d.leaf AS gid,
    GREATEST(CAST((((d.day + CAST(7 AS INTEGER))) - (DATE '1970-01-01')) AS BIGINT), 19779) AS period,
    -CAST(1 AS BIGINT) AS active_days_7d,
    CAST(NULL AS DATE) AS first_day_all_time,
    CAST(NULL AS DATE) AS last_day_all_time,
    -d.row_count AS row_count_7d,
    CAST(NULL AS BIGINT) AS row_count_all_time,
    CAST(NULL AS BIGINT) AS row_count_now
  FROM "_accrete"."activity__1_days" AS d
  WHERE d.day >= DATE '2024-02-20' AND d.day < DATE '2024-03-06'
),
-- Added up by group and period
changes AS (
  SELECT
    gid,
    period,
    CAST(SUM(active_days_7d) AS BIGINT) AS active_days_7d,
    MIN(first_day_all_time) AS first_day_all_time,
    MAX(last_day_all_time) AS last_day_all_time,
    CAST(SUM(row_count_7d) AS BIGINT) AS row_count_7d,
    CAST(SUM(row_count_all_time) AS BIGINT) AS row_count_all_time,
    CAST(SUM(row_count_now) AS BIGINT) AS row_count_now
  FROM events
  GROUP BY gid, period
),
-- Each group's windows, where they change
totals AS (
  SELECT
    gid, period,
    CAST(SUM(active_days_7d) OVER (PARTITION BY gid ORDER BY period ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS BIGINT) AS active_days_7d,
    MIN(first_day_all_time) OVER (PARTITION BY gid ORDER BY period ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS first_day_all_time,
    MAX(last_day_all_time) OVER (PARTITION BY gid ORDER BY period ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS last_day_all_time,
    CAST(SUM(row_count_7d) OVER (PARTITION BY gid ORDER BY period ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS BIGINT) AS row_count_7d,
    CAST(SUM(row_count_all_time) OVER (PARTITION BY gid ORDER BY period ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS BIGINT) AS row_count_all_time,
    row_count_now,
    LEAD(period) OVER (PARTITION BY gid ORDER BY period) AS next_period
  FROM changes
),
-- The entities that have a row
present AS (
  SELECT CASE WHEN (row_count_now > 0 OR row_count_all_time > 0) THEN t.gid END AS gid
  FROM totals AS t
  GROUP BY CASE WHEN (row_count_now > 0 OR row_count_all_time > 0) THEN t.gid END
),
-- Each entity's recent periods
histories AS (
  WITH
  -- What enters and leaves each group's windows
  events AS (
    -- days that enter
    SELECT
      d.leaf AS gid,
      GREATEST(CAST((d.day - (DATE '1970-01-01')) AS BIGINT), 19777) AS period,
      d.row_count AS row_count_now
    FROM "_accrete"."activity__1_days" AS d
    WHERE d.day >= DATE '2024-02-24' AND d.day < DATE '2024-03-13'
  ),
  -- Each entity's active periods
  active AS (
    SELECT *
    FROM events
  ),
  -- The groups that have a row
  cells AS (
    SELECT *
    FROM active
    WHERE row_count_now > 0
  ),
  -- Their metrics, and their places from the newest
  placed AS (
    SELECT
      c.gid,
      19794 - c.period AS slot,
      CAST(COALESCE(CAST(COALESCE(c.row_count_now, 0) AS BIGINT), 0) AS BIGINT) AS values_0,
      c.period AS periods
    FROM cells AS c
  )
  SELECT
    gid,
    BIT_OR(CASE WHEN slot BETWEEN 0 AND 62 THEN (CAST(CAST(1 AS BIGINT) AS BIGINT) << CAST(slot AS BIGINT)) ELSE 0 END) AS bits_0,
    list_select(list(values_0) FILTER (WHERE periods IS NOT NULL), list_grade_up(list(periods) FILTER (WHERE periods IS NOT NULL), 'DESC')) AS values_0
  FROM (SELECT * FROM placed ORDER BY gid) AS p
  GROUP BY gid
),
-- With their keys and histories
entities AS (
  SELECT
    c.*,
    (CASE WHEN c.gid < 0 THEN CAST(-1 - c.gid AS BIGINT) ELSE g.key_1 END) AS key_1,
    COALESCE(h.bits_0, 0) AS bits_0,
    h.values_0
  FROM present AS c
  LEFT JOIN "_accrete"."activity__1_groups" AS g ON g.gid = c.gid
  LEFT JOIN histories AS h ON h.gid = c.gid
),
-- With their arrays
arrays AS (
  SELECT
    *,
    CAST([
      bits_0 & 1 <> 0,
      bits_0 & 2 <> 0,
      bits_0 & 4 <> 0,
      bits_0 & 8 <> 0,
      bits_0 & 16 <> 0,
      bits_0 & 32 <> 0,
      bits_0 & 64 <> 0,
      bits_0 & 128 <> 0,
      bits_0 & 256 <> 0,
      bits_0 & 512 <> 0,
      bits_0 & 1024 <> 0,
      bits_0 & 2048 <> 0,
      bits_0 & 4096 <> 0,
      bits_0 & 8192 <> 0,
      bits_0 & 16384 <> 0,
      bits_0 & 32768 <> 0,
      bits_0 & 65536 <> 0,
      bits_0 & 131072 <> 0] AS BIGINT[]) AS activity,
    [
      CASE WHEN bits_0 & 1 = 0 THEN CAST('0' AS BIGINT) ELSE values_0[bit_count(bits_0 & 1)] END,
      CASE WHEN bits_0 & 2 = 0 THEN CAST('0' AS BIGINT) ELSE values_0[bit_count(bits_0 & 3)] END,
      CASE WHEN bits_0 & 4 = 0 THEN CAST('0' AS BIGINT) ELSE values_0[bit_count(bits_0 & 7)] END,
      CASE WHEN bits_0 & 8 = 0 THEN CAST('0' AS BIGINT) ELSE values_0[bit_count(bits_0 & 15)] END,
      CASE WHEN bits_0 & 16 = 0 THEN CAST('0' AS BIGINT) ELSE values_0[bit_count(bits_0 & 31)] END,
      CASE WHEN bits_0 & 32 = 0 THEN CAST('0' AS BIGINT) ELSE values_0[bit_count(bits_0 & 63)] END,
      CASE WHEN bits_0 & 64 = 0 THEN CAST('0' AS BIGINT) ELSE values_0[bit_count(bits_0 & 127)] END,
      CASE WHEN bits_0 & 128 = 0 THEN CAST('0' AS BIGINT) ELSE values_0[bit_count(bits_0 & 255)] END,
      CASE WHEN bits_0 & 256 = 0 THEN CAST('0' AS BIGINT) ELSE values_0[bit_count(bits_0 & 511)] END,
      CASE WHEN bits_0 & 512 = 0 THEN CAST('0' AS BIGINT) ELSE values_0[bit_count(bits_0 & 1023)] END,
      CASE WHEN bits_0 & 1024 = 0 THEN CAST('0' AS BIGINT) ELSE values_0[bit_count(bits_0 & 2047)] END,
      CASE WHEN bits_0 & 2048 = 0 THEN CAST('0' AS BIGINT) ELSE values_0[bit_count(bits_0 & 4095)] END,
      CASE WHEN bits_0 & 4096 = 0 THEN CAST('0' AS BIGINT) ELSE values_0[bit_count(bits_0 & 8191)] END,
      CASE WHEN bits_0 & 8192 = 0 THEN CAST('0' AS BIGINT) ELSE values_0[bit_count(bits_0 & 16383)] END,
      CASE WHEN bits_0 & 16384 = 0 THEN CAST('0' AS BIGINT) ELSE values_0[bit_count(bits_0 & 32767)] END,
      CASE WHEN bits_0 & 32768 = 0 THEN CAST('0' AS BIGINT) ELSE values_0[bit_count(bits_0 & 65535)] END,
      CASE WHEN bits_0 & 65536 = 0 THEN CAST('0' AS BIGINT) ELSE values_0[bit_count(bits_0 & 131071)] END,
      CASE WHEN bits_0 & 131072 = 0 THEN CAST('0' AS BIGINT) ELSE values_0[bit_count(bits_0 & 262143)] END] AS array_0
  FROM entities
),
-- The totals with their entity's arrays
whole AS (
  SELECT t.*, a.key_1, a.bits_0, a.activity, a.array_0
  FROM arrays AS a
  JOIN totals AS t ON t.gid = a.gid
),
-- The groups that have a row, and until when nothing changes for them
lasting AS (
  SELECT
    *,
    CASE WHEN row_count_all_time > 0 THEN COALESCE(next_period - 1, 19794) ELSE period END AS last_period
  FROM whole
  WHERE (row_count_now > 0 OR row_count_all_time > 0)
),
-- Once for each of those periods
repeated AS (
  SELECT *, unnest(range(CAST(period AS BIGINT), CAST(last_period AS BIGINT) + 1)) AS each_period FROM lasting
),
-- Only running values last beyond their period
cells AS (
  SELECT
    gid,
    each_period AS period,
    key_1,
    bits_0,
    activity,
    array_0,
    active_days_7d,
    first_day_all_time,
    last_day_all_time,
    row_count_7d,
    row_count_all_time,
    CASE WHEN each_period = repeated.period THEN row_count_now END AS row_count_now
  FROM repeated
),
-- Each cell with the bits of its own active periods
snapshots AS (
  SELECT
    c.*,
    CASE WHEN (19794 - c.period) < 63 THEN (CAST(bits_0 AS BIGINT) >> CAST((19794 - c.period) AS BIGINT)) END AS bits
  FROM cells AS c
),
-- The table's columns
_accrete_finished AS (
  SELECT
    LEAST(((DATE '1970-01-01') + CAST(c.period AS INTEGER)), DATE '2024-03-12') AS snapshot_date,
    c.key_1 AS "user_id",
    c.first_day_all_time AS first_active,
    c.last_day_all_time AS last_active,
    (c.period - CAST((c.last_day_all_time - (DATE '1970-01-01')) AS BIGINT)) AS periods_since_active,
    CASE WHEN (c.period - CAST((c.first_day_all_time - (DATE '1970-01-01')) AS BIGINT)) = 0 THEN 'new' WHEN (c.period - CAST((c.last_day_all_time - (DATE '1970-01-01')) AS BIGINT)) > 1 THEN 'stale' WHEN (c.period - CAST((c.last_day_all_time - (DATE '1970-01-01')) AS BIGINT)) = 1 THEN 'churned' WHEN (c.bits & 2) = 2 THEN 'retained' ELSE 'resurrected' END AS state,
    (c.period - CAST((c.last_day_all_time - (DATE '1970-01-01')) AS BIGINT)) = 0 AS is_active,
    COALESCE(c.active_days_7d, 0) > 0 AS is_active_7d,
    COALESCE(c.active_days_7d, 0) AS days_active_7d,
    list_slice(c.activity, ((19794 - c.period)) + 1, ((19794 - c.period)) + (LEAST((c.period - CAST((c.first_day_all_time - (DATE '1970-01-01')) AS BIGINT)) + 1, 3))) AS activity_array,
    (c.bits & 7) AS activity_bits,
    CAST(COALESCE(c.row_count_now, 0) AS BIGINT) AS "n",
    CAST(COALESCE(c.row_count_7d, 0) AS BIGINT) AS "n_7d",
    list_slice(c.array_0, ((19794 - c.period)) + 1, ((19794 - c.period)) + (LEAST((c.period - CAST((c.first_day_all_time - (DATE '1970-01-01')) AS BIGINT)) + 1, 3))) AS "n_array"
  FROM snapshots AS c
)
SELECT *
FROM _accrete_finished;

-- history: The changes of 2024-02-26 to 2024-03-12, for _accrete.history__1_history
WITH
-- The rows of events for 2024-02-26 to 2024-03-12
_accrete_base AS (
  SELECT *, "happened" AS _accrete_time, CAST("happened" AS DATE) AS _accrete_day
  FROM (SELECT * FROM "raw"."events" AS source_rows WHERE "happened" >= TIMESTAMPTZ '2024-02-26 00:00:00' AND "happened" < TIMESTAMPTZ '2024-03-13 00:00:00') AS base
),
-- What each row says about its key
readings AS (
  SELECT
    "user_id" AS key_1,
    CASE WHEN (qty = 0) THEN NULL ELSE "city" END AS value_1,
    (id) AS order_1,
    CASE WHEN (qty = 0) THEN TRUE ELSE FALSE END AS is_deletion,
    _accrete_time AS valid_from,
    _accrete_day AS read_on,
    CAST(hash(hash(1, "user_id", (CASE WHEN (qty = 0) THEN NULL ELSE "city" END), CASE WHEN strlen((CASE WHEN (qty = 0) THEN NULL ELSE "city" END)) > 12 THEN substr((CASE WHEN (qty = 0) THEN NULL ELSE "city" END), 4) END, (id), CASE WHEN (qty = 0) THEN TRUE ELSE FALSE END, _accrete_time)) >> 1 AS BIGINT) AS row_hash
  FROM _accrete_base
),
-- Whether each is the greatest of its key and time
ranked AS (
  SELECT
    *,
    (RANK() OVER (PARTITION BY key_1, valid_from ORDER BY order_1 DESC NULLS LAST) = 1) AS wins
  FROM readings
)
SELECT
  key_1,
  value_1,
  is_deletion,
  valid_from,
  read_on,
  wins,
  COUNT(*) AS row_count,
  SUM(row_hash) AS hash_sum
FROM ranked
GROUP BY key_1, value_1, is_deletion, valid_from, read_on, wins;

-- history: The table's rows
WITH
-- The changes through 2024-03-12
changes AS (
  SELECT *
  FROM "_accrete"."history__1_history"
  WHERE read_on <= DATE '2024-03-12'
),
-- Each change beside the one before it
paired AS (
  SELECT
    key_1,
    value_1,
    is_deletion,
    valid_from,
    LAG(is_deletion) OVER (PARTITION BY key_1 ORDER BY valid_from) AS last_is_deletion,
    LAG(value_1) OVER (PARTITION BY key_1 ORDER BY valid_from) AS last_value_1
  FROM changes
),
-- The changes that alter something, each until the next
turns AS (
  SELECT
    key_1,
    value_1,
    is_deletion,
    valid_from,
    LEAD(valid_from) OVER (PARTITION BY key_1 ORDER BY valid_from) AS valid_to
  FROM paired
  WHERE NOT ((is_deletion IS NOT DISTINCT FROM last_is_deletion) AND (value_1 IS NOT DISTINCT FROM last_value_1))
),
-- A deletion ends a version and begins none
versions AS (
  SELECT key_1, value_1, valid_from, valid_to
  FROM turns
  WHERE NOT is_deletion
)
SELECT
  key_1 AS "user_id",
  value_1 AS "city",
  valid_from AS "valid_from",
  COALESCE(valid_to, TIMESTAMPTZ '9999-12-31 00:00:00') AS "valid_to",
  (shown.valid_to IS NULL) AS "is_current"
FROM versions AS shown;

