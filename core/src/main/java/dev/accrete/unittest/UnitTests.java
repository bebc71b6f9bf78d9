package dev.accrete.unittest;

import dev.accrete.engine.Rows;
import dev.accrete.error.AccreteException;
import dev.accrete.error.ProjectException;
import dev.accrete.error.Reporter;
import dev.accrete.error.Suggestions;
import dev.accrete.input.Context;
import dev.accrete.project.Aggregation;
import dev.accrete.project.Name;
import dev.accrete.project.Project;
import dev.accrete.project.Selection;
import dev.accrete.project.Selectors;
import dev.accrete.project.UnitTest;
import dev.accrete.run.ModelReport;
import dev.accrete.run.Report;
import dev.accrete.run.Request;
import dev.accrete.run.Runner;
import dev.accrete.run.Workspace;
import dev.accrete.time.Periods;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs a project's tests, each in datasets of its own on the project's target. */
public final class UnitTests {
  /** Opens a project for writing, with a day in place of the clock's where one is given. */
  public interface Opener {
    Workspace open(Project project, Optional<LocalDate> today, Reporter reporter);
  }

  private final Project project;
  private final Opener opener;
  private final Reporter reporter;

  /** The reporter hears only warnings. */
  public UnitTests(Project project, Opener opener, Reporter reporter) {
    this.reporter = reporter;
    this.project = project;
    this.opener = opener;
  }

  /** The tests that are named, and those of the models that {@code models} selects. */
  public List<UnitTest> select(Selectors selectors, Function<Selectors, Selection> models) {
    List<UnitTest> excluded = matching(selectors.excluded(), models);
    return (selectors.included().isEmpty()
            ? project.tests()
            : matching(selectors.included(), models))
        .stream().filter(test -> !excluded.contains(test)).toList();
  }

  private List<UnitTest> matching(List<String> selectors, Function<Selectors, Selection> models) {
    List<String> known = project.tests().stream().flatMap(UnitTests::names).toList();
    Set<String> wanted = new HashSet<>();
    Set<String> tested = new HashSet<>();
    for (String selector : selectors) {
      if (known.contains(Name.key(selector))) {
        wanted.add(Name.key(selector));
      } else if (Selectors.isName(selector)) {
        throw AccreteException.invalid(
            "there is no test named '"
                + selector
                + "', or of a model of that name"
                + Suggestions.didYouMean(selector, known));
      } else {
        models
            .apply(Selectors.of(List.of(selector)))
            .models()
            .forEach(model -> tested.add(model.name().key()));
      }
    }
    return project.tests().stream()
        .filter(
            test -> tested.contains(test.model().key()) || names(test).anyMatch(wanted::contains))
        .toList();
  }

  public TestResult run(UnitTest test) {
    try (FixtureFiles files = new FixtureFiles(project.directory())) {
      try {
        Scenario scenario = new Scenario(project, test, files, warnings(test, files));
        Expectation expected = Expectation.read(scenario.project(), test, files);
        if (test.match() == UnitTest.Match.SUBSET && expected.rows().isEmpty()) {
          throw new ProjectException(
              test.expectAt(), "with 'match: subset', a test that expects no row cannot fail");
        }
        Optional<LocalDate> through =
            test.through().or(() -> within(scenario, Optional.empty(), scenario::lastDay));
        List<String> lines =
            new ArrayList<>(
                new Difference(expected, build(scenario, test, through), project.zone())
                    .lines(test.match()));
        if (!lines.isEmpty()) {
          through.flatMap(day -> unfinished(test, day)).ifPresent(lines::add);
        }
        return new TestResult(test, lines, Optional.empty());
      } catch (AccreteException e) {
        return new TestResult(
            test,
            List.of(),
            Optional.of(
                new AccreteException(e.kind(), files.explain(e.message()) + hint(test, e), e)));
      }
    }
  }

  private static String hint(UnitTest test, AccreteException failure) {
    return test.given().entrySet().stream()
        .filter(
            given -> given.getValue() instanceof UnitTest.RowsFixture list && list.rows().isEmpty())
        .filter(given -> failure.message().contains("there is no column"))
        .map(
            given ->
                "\nAn empty list does not say which columns '"
                    + given.getKey()
                    + "' has; give a CSV header alone.")
        .findFirst()
        .orElse("");
  }

  private Reporter warnings(UnitTest test, FixtureFiles files) {
    Set<String> said = new HashSet<>();
    return new Reporter() {
      @Override
      public void warning(String message) {
        if (said.add(message)) {
          reporter.warning(test.name() + ": " + files.explain(message));
        }
      }
    };
  }

  /** Says so if the test ends inside a period, which then has no rows. */
  private Optional<String> unfinished(UnitTest test, LocalDate through) {
    if (!(project.models().get(test.model().key()) instanceof Aggregation model)
        || model.timeScope().partial()) {
      return Optional.empty();
    }
    Periods periods = model.timeScope().periods();
    return Optional.of(periods.lastOf(through))
        .filter(through::isBefore)
        .map(
            last ->
                "the test ends on %s, and an unfinished %s has no rows; to finish it, set 'through: %s'"
                    .formatted(through, periods.grain().label(), last));
  }

  private Rows build(Scenario scenario, UnitTest test, Optional<LocalDate> through) {
    return within(
        scenario,
        through.map(day -> day.plusDays(1)),
        workspace -> {
          Report report =
              new Runner(workspace)
                  .run(Request.run(List.of(test.model().text()), through, Set.of()));
          for (ModelReport model : report.models()) {
            if (model.failure().isPresent()) {
              throw model.failure().get();
            }
          }
          return workspace
              .context()
              .engine()
              .query(
                  "SELECT * FROM " + workspace.input(test.model().text()).relation() + " AS built");
        });
  }

  private <T> T within(Scenario scenario, Optional<LocalDate> today, Function<Workspace, T> work) {
    try (Workspace workspace = opener.open(scenario.project(), today, scenario.reporter())) {
      try {
        scenario.install(workspace);
        return work.apply(workspace);
      } finally {
        scenario.datasets().forEach(dataset -> drop(workspace.context(), dataset));
      }
    }
  }

  // A failure to clean up must not take the place of the test's own result.
  private static void drop(Context context, String dataset) {
    try {
      context.engine().dropDataset(dataset);
    } catch (AccreteException e) {
      context
          .reporter()
          .warning("the scratch dataset " + dataset + " could not be dropped: " + e.message());
    }
  }

  private static Stream<String> names(UnitTest test) {
    return Stream.of(test.name().key(), test.model().key());
  }
}
