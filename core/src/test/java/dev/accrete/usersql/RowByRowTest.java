package dev.accrete.usersql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The tables e and f are dated, and c is not. */
class RowByRowTest {
  private static RowByRow of(String sql) {
    return new RowByRow(
        new SqlTree(sql, Lexicon.STANDARD),
        table -> !table.placeholder().equals("c"),
        Set.of("max", "sum")::contains);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      e   | SELECT day + 1 AS due, left(name, 1) FROM {{e}} WHERE amount > 0 ORDER BY 1;
      e   | FROM {{e}}
      e   | SELECT e.*, tag FROM {{e}} AS e, UNNEST(e.tags) AS t(tag)
      e   | SELECT * EXCEPT (a) FROM {{e}} LEFT JOIN {{c}} USING (id)
      e   | SELECT * FROM {{c}} c JOIN {{e}} e ON c.id = e.id
      e   | SELECT * FROM {{e}} e JOIN {{f}} f ON f.id = e.id
      e   | SELECT (SELECT sum(c.a) FROM {{c}} c WHERE c.id = e.id) FROM {{e}} e
      e   | SELECT a IN {{f}} FROM {{e}}
      e   | SELECT * FROM {{e}} WHERE a > (SELECT max(a) FROM {{f}})
      e   | SELECT * FROM (SELECT max(a) AS top FROM {{f}}) t CROSS JOIN {{e}}
      e f | SELECT * FROM {{e}} UNION ALL BY NAME SELECT * FROM {{f}}
      e f | (SELECT * FROM {{e}}) UNION ALL (SELECT * FROM (SELECT * FROM {{f}}) x)
      e   | WITH a AS (FROM {{e}}), top AS (SELECT max(x) FROM {{f}}), b (x) AS (FROM a) FROM b, top
      e   | WITH a AS (FROM {{e}}) SELECT 1 FROM a UNION ALL SELECT 2 FROM a
      """)
  void findsWhatDrivesAQuery(String drivers, String sql) {
    assertThat(of(sql).drivers())
        .extracting(Token::placeholder)
        .containsExactly(drivers.split(" ", -1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      GROUP BY          | SELECT day FROM {{e}} GROUP BY ALL
      max               | SELECT max(day) FROM {{e}}
      sum               | SELECT (SELECT sum(amount)) FROM {{e}}
      sum               | SELECT (SELECT sum(e.amount) FROM {{c}} c WHERE c.id = 1) FROM {{e}} e
      DISTINCT          | SELECT DISTINCT ON (id) * FROM {{e}}
      OVER              | SELECT lag(a) OVER w FROM {{e}} WINDOW w AS (ORDER BY day)
      LIMIT             | SELECT * FROM (SELECT * FROM {{e}} LIMIT 5) x
      LIMIT             | (FROM {{e}}) UNION ALL (FROM {{f}}) LIMIT 5
      USING SAMPLE      | FROM {{e}} USING SAMPLE 5
      UNION             | FROM {{e}} UNION FROM {{f}}
      EXCEPT            | FROM {{e}} EXCEPT ALL FROM {{f}}
      FULL              | FROM {{e}} FULL OUTER JOIN {{c}} USING (id)
      RIGHT JOIN        | FROM {{e}} RIGHT JOIN {{c}} USING (id)
      POSITIONAL JOIN   | FROM {{e}} POSITIONAL JOIN {{c}}
      PIVOT             | PIVOT {{e}} ON a USING first(b)
      RECURSIVE         | WITH RECURSIVE a AS (FROM {{e}} UNION ALL FROM a) FROM a
      a second use of a | WITH a AS (FROM {{e}}) FROM a WHERE x IN (SELECT y FROM a)
                        | FROM {{c}} LEFT JOIN {{e}} USING (id)
                        | FROM {{c}} ANTI JOIN {{e}} USING (id)
                        | FROM {{c}} WHERE id IN (SELECT id FROM {{e}})
                        | FROM {{e}} UNION ALL SELECT 1
                        | WITH a AS (FROM {{e}}) FROM (WITH a AS (FROM {{c}}) FROM a) x
      """)
  void findsNothingWhereRowsSeeEachOther(String obstacle, String sql) {
    assertThat(of(sql).drivers()).isEmpty();
    assertThat(of(sql).obstacle()).isEqualTo(Optional.ofNullable(obstacle));
  }
}
