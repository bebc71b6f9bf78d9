package dev.accrete.rollup;

import dev.accrete.sql.ColumnType;
import dev.accrete.sql.DateSql;
import dev.accrete.sql.Dialect;
import dev.accrete.sql.TypeKind;
import java.util.List;
import java.util.Optional;

/**
 * Makes a group's id from its key, where that is one integer, so that millions of them need not be
 * listed among the groups and joined. These ids are negative. A key that is listed, as NULL and
 * negative ones are, has the id of its row there.
 */
record OwnIds(Dialect dialect, ColumnType type) {
  /** Present if the keys are fit for it. */
  static Optional<OwnIds> of(Layout layout) {
    List<Grouping.Key> keys = layout.grouping().keys();
    return keys.size() == 1
            && !layout.grouping().rollsUp()
            && keys.get(0).value().kind() == TypeKind.INTEGER
        ? Optional.of(new OwnIds(layout.dialect(), keys.get(0).value().type()))
        : Optional.empty();
  }

  /** The condition under which a key has to be listed. */
  String lacks(String key) {
    return "(%1$s IS NULL OR %1$s < 0 OR %1$s > %2$s)".formatted(key, Long.MAX_VALUE);
  }

  /** The condition under which a key has an {@link #id}. */
  String exists(String key, String listed) {
    return "(%s IS NOT NULL OR NOT %s)".formatted(listed, lacks(key));
  }

  /** The id of a key, given the one that it is listed with, or NULL. */
  String id(String key, String listed) {
    return "CASE WHEN %1$s IS NULL THEN -1 - %2$s ELSE %1$s END"
        .formatted(listed, new DateSql(dialect).integer(key));
  }

  /** The key of an id, given the one that it is listed with. */
  String key(String id, String listed) {
    return "(CASE WHEN %s < 0 THEN %s ELSE %s END)"
        .formatted(id, dialect.cast("-1 - " + id, type), listed);
  }
}
