package dev.accrete.usersql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The table e has the columns id, a and day, and the look-up table c has id, k and since. */
class KeyedJoinTest implements KeyedJoin.Tables {
  @Override
  public String name(Token placeholder) {
    return placeholder.placeholder();
  }

  @Override
  public boolean hasColumn(Token placeholder, String column) {
    return (name(placeholder).equals("e") ? Set.of("id", "a", "day") : Set.of("id", "k", "since"))
        .contains(column);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      [a][k]         | {{e}} b LEFT JOIN {{c}} AS x ON x.k = b.a
      [a][k]         | {{e}} JOIN {{c}} ON (A = "k") LEFT JOIN {{d}} ON p OR q
      [id][id]       | {{e}} JOIN {{c}} ON {{c}}.id = e.id AND {{as_of(c)}} WHERE p OR q
      [id][id]       | {{e}} JOIN {{c}} USING (id)
      [id, a][id, k] | {{e}} JOIN {{c}} ON c.id = e.id AND (p OR q) AND (k = a AND since < day)
      [a][k]         | {{e}} JOIN {{c}} ON p BETWEEN q AND c.id = e.id AND k = a
      [id][id]       | {{d}} JOIN {{e}} ON p CROSS JOIN {{d}} x NATURAL LEFT JOIN {{d}} y JOIN {{c}} USING (id)
      [a][k]         | {{e}}, {{d}} JOIN {{c}} ON k = e.a
                     | {{e}}, {{d}} JOIN {{c}} ON k = a
                     | {{e}}, {{d}} JOIN {{c}} USING (id)
                     | {{e}} JOIN {{d}} JOIN {{c}} USING (id) ON p
                     | {{e}} JOIN {{c}} ON k = a OR c.id = e.id
                     | {{e}} JOIN {{c}} ON CASE WHEN p AND k = a AND q THEN FALSE ELSE TRUE END
                     | {{e}} JOIN {{c}} ON NOT k = a
                     | {{e}} JOIN {{c}} ON k = a + 1
                     | {{e}} JOIN {{c}} ON k IS NOT DISTINCT FROM a
                     | {{e}} JOIN {{c}} ON c.id = c.k
                     | {{e}} JOIN {{d}} ON TRUE JOIN {{c}} ON c.id = d.id
                     | {{e}} AS e (a, id) JOIN {{c}} ON c.id = e.id
                     | {{e}} JOIN {{c}} AS c (k, id) ON c.id = e.id
                     | {{e}} FULL JOIN {{c}} ON k = a
                     | {{e}} ASOF JOIN {{c}} USING (id)
                     | {{e}} CROSS JOIN {{c}}
      """)
  void tellsTheKeysOnlyWhereEveryPairMustHaveThem(String expected, String from) {
    Scopes scopes = new Scopes(new SqlTree("SELECT * FROM " + from, Lexicon.STANDARD));
    TableUse lookUp =
        scopes.uses().filter(use -> name(use.node().token()).equals("c")).findFirst().orElseThrow();
    assertThat(
            KeyedJoin.of(scopes, lookUp, table -> name(table).equals("e"), this)
                .map(join -> join.columns().toString() + join.keys()))
        .isEqualTo(Optional.ofNullable(expected));
  }
}
