package dev.accrete.benchmark;

import dev.accrete.sql.Rewrite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * What each {@link Rewrite} gains: the same work with all of them and without that one, in turns.
 */
final class RewritesBenchmark implements Benchmark.Measurement {
  private static final int DAYS = 90;

  @Override
  public void measure(Bench bench) throws IOException, SQLException {
    Events events = Events.generate(bench, DAYS, 10, Events.Habits.MIXED);
    Path view = Rescan.project(bench, "view", events, "7d, 30d", "");
    new Trial(bench, view, "v", 0, 3)
        .compare("Backfill of the view", Rewrite.SCAN_IN_PARTS, Rewrite.SETTLED_VALUES);

    Path newest = CumulativeBenchmark.project(bench, events, "keep_snapshots: 1\n");
    new Trial(bench, newest, "c", 0, 3)
        .compare(
            "Cumulative backfill, `keep_snapshots: 1`",
            Rewrite.SCAN_IN_PARTS,
            Rewrite.ARRAYS_FROM_BITS);
    new Trial(bench, newest, "c", DAYS - 1, 5)
        .compare("One more snapshot, less an idle run", Rewrite.ARRAYS_FROM_BITS);
    Events week = Events.generate(bench, 8, 2);
    new Trial(bench, joinedViews(bench, week), "v0", week.days() - 1, 5)
        .compare("One more day of ten views with a join, less an idle run", Rewrite.SHARED_ROWS);
  }

  private static Path joinedViews(Bench bench, Events events) throws IOException, SQLException {
    List<String> files =
        new ArrayList<>(
            List.of(
                "accrete.yml", "name: benchmark\n",
                "sources/events.yml", events.source(),
                "sources/accounts.yml", "file: accounts.parquet\n",
                "joins/account.sql",
                    "SELECT e.*, a.plan FROM {{base_table}} AS e LEFT JOIN {{accounts}} AS a USING (user_id)",
                "metrics/m.yml", Rescan.METRICS));
    for (int days = 2; days < 12; days++) {
      files.add("views/v" + (days - 2) + ".yml");
      files.add(
          "base_table: events\njoins: account\nmetrics: m.*\nbreakdowns: plan\nwindows: "
              + days
              + "d\n");
    }
    Path project = bench.project("joined-views", files.toArray(String[]::new));
    try (Duck duck = new Duck("")) {
      duck.execute(
          "COPY (SELECT i AS user_id, 'plan ' || i %% 5 AS plan FROM range(%d) AS t(i)) TO %s"
              .formatted(events.users(), Duck.text(project.resolve("accounts.parquet"))));
    }
    return project;
  }

  /** Takes a model from so many built days to all of them. */
  private record Trial(Bench bench, Path project, String model, int built, int rounds) {
    void compare(String measure, Rewrite... rewrites) throws IOException, SQLException {
      Path warehouse = project.resolve(Bench.WAREHOUSE);
      Path saved = project.resolve("saved.bin");
      Files.deleteIfExists(warehouse);
      if (built > 0) {
        bench.accrete(project, "run", "--through", Events.date(built).toString());
        Files.copy(warehouse, saved, StandardCopyOption.REPLACE_EXISTING);
      }
      double[][] seconds = new double[rewrites.length + 1][rounds];
      try (Duck duck = new Duck("")) {
        for (int round = 0; round < rounds; round++) {
          for (int side = 0; side <= rewrites.length; side++) {
            Files.deleteIfExists(warehouse);
            if (built > 0) {
              Bench.restore(saved, warehouse);
            }
            seconds[side][round] = run(side == 0 ? "" : rewrites[side - 1].name());
            if (round == 0 && side == 0) {
              duck.execute(
                  "ATTACH "
                      + Duck.text(warehouse)
                      + " AS w (READ_ONLY); CREATE TABLE expected AS "
                      + rows()
                      + "; DETACH w");
            } else if (round == 0) {
              duck.requireSame(project, rows(), "FROM expected");
            }
          }
        }
      }
      Files.deleteIfExists(saved);
      double idle = built > 0 ? bench.idle(project, "run") : 0;
      for (int side = 1; side <= rewrites.length; side++) {
        bench.asLong(
            measure,
            Bench.median(seconds[0]) - idle,
            "without `" + rewrites[side - 1] + "`",
            Bench.median(seconds[side]) - idle);
      }
    }

    private String rows() {
      return "FROM w.analytics." + model;
    }

    private double run(String without) throws IOException {
      return bench.process(
          List.of(
              "env",
              "ACCRETE_OPTS=-Daccrete.without=" + without,
              bench.command(),
              "--project",
              project.toString(),
              "run"));
    }
  }
}
