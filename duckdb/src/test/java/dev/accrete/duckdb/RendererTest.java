package dev.accrete.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.accrete.relation.Expr;
import dev.accrete.relation.Output;
import dev.accrete.relation.Relation;
import dev.accrete.relation.Renderer;
import dev.accrete.relation.Sql;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.Typed;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Relations give the rows that they say, whatever their columns are called. */
class RendererTest {
  private static final Dialect DIALECT = new DuckDbDialect(ZoneOffset.UTC);

  private static Relation pairs(String name, long... numbers) {
    return Relation.values(
            List.of("order", "n"),
            IntStream.range(0, numbers.length / 2)
                .mapToObj(i -> List.of(Sql.number(numbers[2 * i]), Sql.number(numbers[2 * i + 1])))
                .toList())
        .named(name, "Some\nrows");
  }

  private static List<String> rows(Relation relation) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement();
        ResultSet result = statement.executeQuery(Renderer.query(DIALECT, relation))) {
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int i = 1; i <= relation.columns().size(); i++) {
          row.add(result.getString(i));
        }
        rows.add(row.toString());
      }
    }
    return rows.stream().sorted().toList();
  }

  @Test
  void aFilterOnTheRightOfALeftJoinKeepsTheLeftRows() throws SQLException {
    Relation left = pairs("l", 1, 10, 2, 20, 3, 30);
    Relation right = pairs("r", 1, -1, 2, 2);
    Relation joined =
        left.where(left.col("n").lt(30))
            .leftJoin(right.where(right.col("n").gt(0)), left.col("order").eq(right.col("order")));

    assertThat(rows(joined.select(left.all(), right.col("n").negated().minus(-1).as("m"))))
        .containsExactly("1|10|null", "2|20|-1");
    assertThat(
            rows(
                left.join(
                    Relation.JoinKind.ANTI, right, Sql.sameKey(left, right, List.of("order")))))
        .containsExactly("3|30");
  }

  @Test
  void aFilterOnTheLeftOfAFullJoinKeepsTheRightRows() throws SQLException {
    Relation left = pairs("l", 1, 10, 2, 20);
    Relation right = pairs("r", 2, 2);
    Expr paired = left.col("order").eq(right.col("order"));

    assertThat(rows(left.where(left.col("n").lt(20)).join(Relation.JoinKind.FULL, right, paired)))
        .containsExactly("1|10|null|null", "null|null|2|2");
  }

  @Test
  void anArrayIsInTheOrderOfItsPlaces() throws SQLException {
    Relation all = pairs("p", 2, 5, 1, 7, 3, 6);

    assertThat(rows(all.group(Output.none(), Sql.array(all.col("n"), all.col("order")).as("a"))))
        .containsExactly("[7, 5, 6]");
  }

  @Test
  void partsOfOneNameStayApartAndOperatorsKeepTheirOrder() throws SQLException {
    Relation both = pairs("p", 1, 2).union(pairs("p", 1, 3, 2, 4));
    Expr total = Sql.sum(both.col("n").plus(1).times(2));

    assertThat(rows(both.groupHaving(both.cols("order"), total.gt(10), total.as("n"))))
        .containsExactly("1|14");
  }

  @Test
  void aUsersTextIsNotIndented() throws SQLException {
    Relation text = Relation.row(Sql.opaque(new Typed("'a\nb'", Expr.UNKNOWN)).as("t"));

    assertThat(rows(text.named("inner", "Deep").extend().extend())).containsExactly("a\nb");
  }

  @Test
  void anUnboundColumnIsRefusedAsTheTreeIsMade() {
    Relation left = pairs("l", 1, 1);
    Relation right = pairs("r", 1, 1);

    assertThatThrownBy(() -> left.col("m")).hasMessageContaining("no column m");
    assertThatThrownBy(() -> left.where(right.col("n").gt(0))).hasMessageContaining("r.n is not");
    assertThatThrownBy(() -> left.keep("n").select(left.col("order")))
        .hasMessageContaining("l.order is not");
    assertThatThrownBy(() -> left.crossJoin(left)).hasMessageContaining("both sides");
    assertThatThrownBy(() -> left.union(right.keep("n")))
        .hasMessageContaining("numbers of columns");
    assertThatThrownBy(() -> left.keep("n", "order").union(right.keep("order", "n")))
        .hasMessageContaining("both [n, order] and [order, n]");
  }
}
