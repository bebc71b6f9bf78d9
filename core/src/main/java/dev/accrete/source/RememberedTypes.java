package dev.accrete.source;

import dev.accrete.ledger.Packed;
import dev.accrete.source.text.RememberedColumn;
import dev.accrete.source.text.RememberedColumn.Hold;
import dev.accrete.source.text.TextReading.Form;
import dev.accrete.sql.Column;
import dev.accrete.sql.ColumnType;
import dev.accrete.sql.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The ledger's entries about the types of a file source's columns. */
final class RememberedTypes {
  private RememberedTypes() {}

  /**
   * @param sameOptions whether text is read as it was; if not, no type binds
   * @param expired whether rows have gone under {@code retention}, and so can no longer be mended
   */
  static List<RememberedColumn> read(
      Map<String, String> stored, boolean sameOptions, boolean expired) {
    List<String> parts = Packed.split(Packed.read(stored, "columns").orElse(""));
    List<String> holds = Packed.split(Packed.read(stored, "holds").orElse(""));
    List<String> forms = Packed.split(Packed.read(stored, "forms").orElse(""));
    List<RememberedColumn> columns = new ArrayList<>();
    for (int i = 0; i < parts.size(); i += 3) {
      ColumnType type = new ColumnType(TypeKind.valueOf(parts.get(i + 1)), parts.get(i + 2));
      Hold hold = i / 3 < holds.size() ? Hold.valueOf(holds.get(i / 3)) : Hold.FIRM;
      columns.add(
          new RememberedColumn(
              new Column(parts.get(i), type),
              !sameOptions ? Hold.NONE : expired && hold == Hold.DOUBTFUL ? Hold.FIRM : hold,
              Optional.of(sameOptions && i / 3 < forms.size() ? forms.get(i / 3) : "")
                  .filter(form -> !form.isEmpty())
                  .map(Form::valueOf)));
    }
    return columns;
  }

  static void write(Map<String, String> entries, List<RememberedColumn> remembered) {
    List<String> columns = new ArrayList<>();
    for (RememberedColumn each : remembered) {
      Column column = each.column();
      columns.addAll(List.of(column.name(), column.type().kind().name(), column.type().sql()));
    }
    Packed.put(entries, "columns", Packed.join(columns));
    Packed.put(
        entries,
        "holds",
        Packed.join(remembered.stream().map(each -> each.hold().name()).toList()));
    Packed.put(
        entries,
        "forms",
        Packed.join(
            remembered.stream().map(each -> each.shown().map(Form::name).orElse("")).toList()));
  }
}
