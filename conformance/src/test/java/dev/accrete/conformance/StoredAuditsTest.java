package dev.accrete.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.accrete.run.ModelStatus;
import dev.accrete.run.Request;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Audits that are added to a model which has been built. */
class StoredAuditsTest extends March {
  @BeforeEach
  void build() {
    day(1, "1,DE,10\n2,DE,10\n");
    days(2, 3, 1);
    run();
  }

  @Test
  void aNewAuditWarnsOnceOfPublishedRowsThatFailIt() {
    project.write("views/v.yml", VIEW + "audits: [n < 2, total > 0]\n");
    run();
    assertThat(project.warnings())
        .singleElement()
        .asString()
        .contains("the audit n < 2", "period_start=2024-03-01", "stay in the table");

    days(4, 4, 1);
    run();
    assertThat(project.warnings()).hasSize(1);

    project.write("views/v.yml", VIEW + "audits: [n < 2, total < 20]\n");
    days(5, 5, 1);
    run();
    assertThat(project.warnings()).hasSize(2).last().asString().contains("the audit total < 20");
  }

  @Test
  void aRunWithNothingToDoEndsAFailure() {
    project.write("views/v.yml", VIEW + "audits: n < 2\n");
    project.attempt(Request.backfill(List.of(), LocalDate.of(2024, 3, 1), Optional.empty()));
    assertThat(state()).isEqualTo("failed");
    project.write("views/v.yml", VIEW);
    run();
    assertThat(state()).isEqualTo("built");
  }

  @Test
  void aFailingRowIsShownByItsFirstColumnsAndThoseThatTheAuditNames() {
    project.write(
        "views/v.yml",
        "base_table: e\nmetrics: [total, n, mean, users]\nwindows: 2d\naudits: users_2d < 2\n");
    assertThat(
            project
                .attempt(TestProject.everything())
                .models()
                .get(0)
                .failure()
                .orElseThrow()
                .message())
        .contains("period_start=2024-03-01", "users_2d=2")
        .doesNotContain("mean");
  }

  private String state() {
    return project.read(workspace -> ModelStatus.of(workspace, workspace.model("v")).state());
  }
}
