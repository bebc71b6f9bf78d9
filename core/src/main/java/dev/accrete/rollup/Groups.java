package dev.accrete.rollup;

import dev.accrete.engine.Engine;
import dev.accrete.engine.Row;
import dev.accrete.engine.Staged;
import dev.accrete.engine.Write;
import dev.accrete.error.AccreteException;
import dev.accrete.project.Name;
import dev.accrete.sql.Conditions;
import dev.accrete.sql.DateSql;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.Select;
import dev.accrete.sql.Typed;
import dev.accrete.sql.With;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gives new groups their ids. An id is never taken back, so adding one twice does no harm. */
final class Groups {
  private final Store store;
  private final Dialect dialect;
  private final Grouping grouping;

  Groups(Store store) {
    this.store = store;
    this.dialect = store.dialect();
    this.grouping = store.layout().grouping();
  }

  /** Adds the groups of a relation that has the keys' columns. */
  void admit(Engine engine, String relation) {
    if (!store.hasKeys()
        || engine
            .query(unknown(relation).column("1 AS found").then("LIMIT 1").toString())
            .isEmpty()) {
      return;
    }
    try (Staged rows = engine.stage("groups", newRows(relation))) {
      refuseWildcard(engine, rows.relation());
      engine.commit(List.of(new Write.Append(store.groups(), "SELECT * FROM " + rows.relation())));
    }
  }

  /** Stops the run if a real value could be taken for the wildcard. */
  void refuseWildcard(Engine engine, String relation) {
    List<String> clashes = new ArrayList<>();
    List<Grouping.Key> keys = new ArrayList<>();
    for (int i = 0; i < grouping.keys().size(); i++) {
      Grouping.Key key = grouping.keys().get(i);
      if (key.wildcard()) {
        keys.add(key);
        clashes.add(
            "COUNT(CASE WHEN "
                + dialect.text(new Typed(Grouping.column(i), key.value().type()))
                + " = "
                + dialect.string(grouping.allLabel())
                + " THEN 1 END) AS clash_"
                + i);
      }
    }
    if (keys.isEmpty()) {
      return;
    }
    Row counts = engine.query(Select.from(relation).columns(clashes).toString()).only();
    for (int i = 0; i < keys.size(); i++) {
      if (counts.integer(i) > 0) {
        Name name = keys.get(i).source().name();
        throw AccreteException.failed(
            "the breakdown "
                + name
                + " ("
                + name.at()
                + ") has the real value '"
                + grouping.allLabel()
                + "', which could not be told from the row for all its values. Set all_label to another word.");
      }
    }
  }

  private Select unknown(String relation) {
    return Select.from(relation + " AS s")
        .join(
            "LEFT JOIN (SELECT * FROM "
                + store.sql(store.groups())
                + " WHERE level = 0) AS g ON "
                + Conditions.sameKey(dialect, "g", "s", grouping.columns()))
        .where("g.leaf IS NULL")
        .where(store.ownIds().map(ids -> ids.lacks("s." + Grouping.column(0))).orElse("TRUE"));
  }

  private String newRows(String relation) {
    String groups = store.sql(store.groups());
    int count = grouping.keys().size();
    DateSql numbers = new DateSql(dialect);
    With with = new With(dialect);
    with.step(
        "unknown_keys",
        "Keys that have no id yet",
        unknown(relation).by(grouping.columns().stream().map(column -> "s." + column).toList()));
    with.step(
        "leaves",
        "Their ids",
        Select.from("unknown_keys")
            .column("*")
            .column(
                numbers.integer(
                    "(SELECT COALESCE(MAX(leaf), 0) FROM "
                        + groups
                        + ") + ROW_NUMBER() OVER (ORDER BY "
                        + String.join(", ", grouping.columns())
                        + ")"),
                "leaf"));
    List<String> names = new ArrayList<>(List.of("level"));
    IntStream.range(0, count).mapToObj(Grouping::allColumn).forEach(names::add);
    List<List<String>> levels = new ArrayList<>();
    for (Set<Integer> kept : grouping.levels()) {
      levels.add(
          Stream.concat(
                  Stream.of(Integer.toString(levels.size())),
                  IntStream.range(0, count).mapToObj(key -> kept.contains(key) ? "FALSE" : "TRUE"))
              .toList());
    }
    with.step("levels", "The grouping sets", dialect.values(names, levels));
    List<String> masks =
        IntStream.range(0, count)
            .mapToObj(
                i ->
                    "CASE WHEN NOT "
                        + Grouping.allColumn(i)
                        + " THEN "
                        + Grouping.column(i)
                        + " END AS kept_"
                        + i)
            .toList();
    List<String> kept = IntStream.range(0, count).mapToObj(i -> "kept_" + i).toList();
    with.step(
        "members",
        "Each new leaf in each set",
        Select.from("leaves CROSS JOIN levels")
            .column("*")
            .columns(masks)
            .column("leaf * " + levels.size() + " + level", "gid"));
    Select rows =
        Select.from("members AS m")
            .column("m.leaf")
            .column(numbers.integer("m.level"), "level")
            .column(grouping.rollsUp() ? "ids.gid" : "m.gid");
    IntStream.range(0, count)
        .forEach(i -> rows.column("m." + Grouping.column(i)).column("m." + Grouping.allColumn(i)));
    if (grouping.rollsUp()) {
      with.step(
          "claims",
          "The ids that each group has or could have",
          Select.from("members").column("level").columns(kept).column("gid")
              + "\nUNION ALL\n"
              + Select.from(groups)
                  .column("level")
                  .columns(masks)
                  .column("gid")
                  .where("level > 0")
                  .where(store.isName("")));
      with.step(
          "ids",
          "The oldest wins",
          Select.from("claims").by(List.of("level")).by(kept).column("MIN(gid)", "gid"));
      rows.join(
          "JOIN ids ON ids.level = m.level AND " + Conditions.sameKey(dialect, "ids", "m", kept));
    }
    return with.select(rows);
  }
}
