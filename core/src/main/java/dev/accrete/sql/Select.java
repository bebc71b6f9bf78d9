package dev.accrete.sql;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Builds one SELECT, a clause a line. */
public final class Select {
  private static final int WIDTH = 90;

  private final String from;
  private final List<String> columns = new ArrayList<>();
  private final List<String> joins = new ArrayList<>();
  private final List<String> conditions = new ArrayList<>();
  private final List<String> groups = new ArrayList<>();
  private final List<String> tail = new ArrayList<>();

  private Select(String from) {
    this.from = from;
  }

  public static Select from(String relation) {
    return new Select(relation);
  }

  public Select column(String sql) {
    columns.add(sql);
    return this;
  }

  public Select column(String sql, String alias) {
    return column(sql.equals(alias) ? sql : sql + " AS " + alias);
  }

  public Select columns(Collection<String> sql) {
    columns.addAll(sql);
    return this;
  }

  /** Selects expressions and groups by them. */
  public Select by(Collection<String> sql) {
    groups.addAll(sql);
    return columns(sql);
  }

  /** Selects an expression under a name and groups by it. */
  public Select by(String sql, String name) {
    groups.add(sql);
    return column(sql, name);
  }

  /** Adds a whole join clause. */
  public Select join(String clause) {
    joins.add(clause);
    return this;
  }

  /** Adds a condition, which must bind tighter than AND. */
  public Select where(String condition) {
    if (!condition.equals("TRUE")) {
      conditions.add(condition);
    }
    return this;
  }

  /** Adds a whole clause, such as HAVING or LIMIT, at the end. */
  public Select then(String clause) {
    tail.add(clause);
    return this;
  }

  @Override
  public String toString() {
    String oneLine = columns.isEmpty() ? "*" : String.join(", ", columns);
    List<String> lines = new ArrayList<>();
    lines.add(
        oneLine.length() <= WIDTH
            ? "SELECT " + oneLine
            : "SELECT\n  " + String.join(",\n  ", columns));
    lines.add("FROM " + from);
    lines.addAll(joins);
    if (!conditions.isEmpty()) {
      lines.add("WHERE " + String.join("\n  AND ", conditions));
    }
    if (!groups.isEmpty()) {
      lines.add("GROUP BY " + String.join(", ", groups));
    }
    lines.addAll(tail);
    return String.join("\n", lines);
  }
}
