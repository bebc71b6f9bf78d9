package dev.accrete.diff;

import dev.accrete.error.AccreteException;
import dev.accrete.project.Aggregation;
import dev.accrete.project.Cumulative;
import dev.accrete.project.Model;
import dev.accrete.project.Project;
import dev.accrete.project.TableReference;
import dev.accrete.project.TimeScope;
import dev.accrete.project.View;
import dev.accrete.rules.UsedSql;
import dev.accrete.run.ModelStatus;
import dev.accrete.run.Workspace;
import dev.accrete.time.DayRange;
import dev.accrete.usersql.Templates;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Spares a diff the periods before its first day. Each model that would be restated, and each below
 * one, gets the latest {@code start} that leaves its readers the days that they need.
 */
final class Horizon {
  private final Workspace workspace;
  private final Project project;

  Horizon(Workspace workspace) {
    this.workspace = workspace;
    this.project = workspace.context().project();
  }

  /** Gives the keys of the models whose definitions it has cut short. */
  Set<String> draw(List<Model> models, LocalDate from) {
    List<Model> restated = new ArrayList<>();
    for (Model model : models) {
      if (ModelStatus.isChanged(workspace, model)
          || project.upstream(model).models().stream().anyMatch(restated::contains)) {
        restated.add(model);
      }
    }
    Set<String> cut = new HashSet<>();
    Map<Model, LocalDate> needed = new HashMap<>();
    for (int i = restated.size() - 1; i >= 0; i--) {
      Model model = restated.get(i);
      Optional<LocalDate> firstRead =
          start(model, DayRange.earlier(from, needed.getOrDefault(model, from)));
      firstRead.ifPresent(day -> cut.add(model.name().key()));
      for (Model input : project.upstream(model).models()) {
        LocalDate day = isNamedInSql(input, model) ? DayRange.MIN : firstRead.orElse(DayRange.MIN);
        needed.merge(input, day, DayRange::earlier);
      }
    }
    return cut;
  }

  /** Lets a model start on a day, if it can, and gives the first day that it then reads. */
  private Optional<LocalDate> start(Model model, LocalDate day) {
    if (!(model instanceof Aggregation aggregation) || day.equals(DayRange.MIN)) {
      return Optional.empty();
    }
    TimeScope later = aggregation.timeScope().notBefore(day);
    try {
      if (model instanceof View view && !looksBack(view)) {
        return Optional.of(workspace.redefine(view.with(later)).firstDay());
      }
      return model instanceof Cumulative cumulative
          ? Optional.of(workspace.redefine(cumulative.with(later)).firstDay())
          : Optional.empty();
    } catch (AccreteException e) {
      // The run reports it with its model.
      return Optional.empty();
    }
  }

  /** Whether a period's rows depend on days that none of its windows holds. */
  private boolean looksBack(View view) {
    return view.fillGaps()
        || !view.enrichments().isEmpty()
        || workspace.planner(view).columns().stream().anyMatch(one -> one.type().isCollated());
  }

  // SQL may look at any of its days.
  private boolean isNamedInSql(Model input, Model reader) {
    return UsedSql.of(project, reader).keySet().stream()
        .flatMap(sql -> Templates.placeholders(sql.text(), project.lexicon()).stream())
        .anyMatch(token -> TableReference.of(token, project).key().equals(input.name().key()));
  }
}
