package dev.accrete.ledger;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import dev.accrete.time.DaySet;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A model's state as the ledger's entries: JSON for each record, and apart from it what grows with
 * the days, so that a daily run rewrites little.
 */
record Entries(SortedMap<String, String> all) {
  private static final Gson JSON =
      new GsonBuilder()
          .disableHtmlEscaping()
          .registerTypeAdapter(LocalDate.class, asText(LocalDate::parse))
          .registerTypeAdapter(Instant.class, asText(Instant::parse))
          .registerTypeAdapter(Duration.class, asText(Duration::parse))
          .registerTypeAdapter(DaySet.class, asText(DaySet::parse))
          .create();

  private static <T> TypeAdapter<T> asText(Function<String, T> parse) {
    return new TypeAdapter<>() {
      @Override
      public void write(JsonWriter out, T value) throws IOException {
        out.value(value.toString());
      }

      @Override
      public T read(JsonReader in) throws IOException {
        return parse.apply(in.nextString());
      }
    };
  }

  /** The codecs of the records, which Gson keeps once it has made them. */
  static List<TypeAdapter<?>> codecs() {
    return Stream.of(
            Claim.class,
            RunRecord.class,
            Signature.class,
            Placement.class,
            Build.Intake.class,
            Build.Publication.class,
            Provenance.class,
            Aggregates.class)
        .<TypeAdapter<?>>map(JSON::getAdapter)
        .toList();
  }

  static Map<String, String> of(ModelState state) {
    Map<String, String> entries = new TreeMap<>();
    entries.put("claim", JSON.toJson(state.claim()));
    entries.put("changes", state.changes().toString());
    state.live().ifPresent(build -> write(build, "live.", entries));
    state.progress().next().ifPresent(build -> write(build, "next.", entries));
    state.log().forEach((number, run) -> entries.put("run." + number, JSON.toJson(run)));
    return entries;
  }

  private static void write(Build build, String prefix, Map<String, String> entries) {
    BiConsumer<String, String> put = (name, text) -> entries.put(prefix + name, text);
    put.accept("generation", Integer.toString(build.generation()));
    put.accept("signature", JSON.toJson(build.signature()));
    put.accept("placement", JSON.toJson(build.placement()));
    put.accept("intake", JSON.toJson(build.intake()));
    put.accept("publication", JSON.toJson(build.publication()));
    put.accept("provenance", JSON.toJson(build.provenance()));
    put.accept("aggregates", JSON.toJson(build.aggregates()));
    build.fingerprints().byYear().forEach((year, days) -> put.accept("days." + year, days));
    build
        .observed()
        .tokens()
        .forEach((input, tokens) -> put.accept("seen." + input, tokens.toString()));
    // No file's name, and so no source's, holds a slash.
    build
        .observed()
        .sourceRows()
        .forEach(
            (source, rows) ->
                rows.byYear()
                    .forEach((year, days) -> put.accept("rows." + source + "/" + year, days)));
  }

  ModelState state(String key, String stateDataset) {
    if (!all.containsKey("claim")) {
      return new FormatThree(stateDataset).state(key, this);
    }
    NavigableMap<Long, RunRecord> log = new TreeMap<>();
    under("run.")
        .all
        .forEach(
            (number, run) -> log.put(Long.valueOf(number), JSON.fromJson(run, RunRecord.class)));
    return new ModelState(
        key,
        read("claim", Claim.class),
        new Progress(under("live.").build(), under("next.").build()),
        ChangeTokens.parse(text("changes")),
        log);
  }

  private Optional<Build> build() {
    if (all.isEmpty()) {
      return Optional.empty();
    }
    Provenance provenance = read("provenance", Provenance.class);
    Map<String, Fingerprints> rows = new TreeMap<>();
    for (String source : provenance.dated().keySet()) {
      rows.put(source, Fingerprints.parse(under("rows." + source + "/").all));
    }
    return Optional.of(
        new Build(
            Integer.parseInt(text("generation")),
            read("signature", Signature.class),
            read("placement", Placement.class),
            read("intake", Build.Intake.class),
            read("publication", Build.Publication.class),
            observed(rows),
            provenance,
            read("aggregates", Aggregates.class)));
  }

  Build.Observed observed(Map<String, Fingerprints> sourceRows) {
    return new Build.Observed(
        Fingerprints.parse(under("days.").all), each("seen.", ChangeTokens::parse), sourceRows);
  }

  private <T> T read(String name, Class<T> type) {
    return JSON.fromJson(text(name), type);
  }

  /** Those whose names begin with a prefix, by the rest of their names. */
  Entries under(String prefix) {
    return new Entries(each(prefix, Function.identity()));
  }

  <T> SortedMap<String, T> each(String prefix, Function<String, T> parse) {
    SortedMap<String, T> found = new TreeMap<>();
    all.subMap(prefix, prefix + Character.MAX_VALUE)
        .forEach((name, text) -> found.put(name.substring(prefix.length()), parse.apply(text)));
    return found;
  }

  String text(String name) {
    return all.getOrDefault(name, "");
  }
}
