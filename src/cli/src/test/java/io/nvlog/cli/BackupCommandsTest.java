package io.nvlog.cli;

import static io.nvlog.testing.Logs.archiving;
import static io.nvlog.testing.Logs.numbered;
import static io.nvlog.testing.Logs.range;
import static io.nvlog.testing.Logs.replayedNumbers;
import static io.nvlog.testing.Logs.ring;
import static io.nvlog.testing.Logs.small;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.OpenMode;
import io.nvlog.testing.OnEachMedium;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.TypeConversionException;

class BackupCommandsTest {
  @TempDir Path home;
  @TempDir Path backup;
  @TempDir Path away;

  private Path restored;

  @BeforeEach
  void nameTheNewRing() {
    restored = away.resolve("new");
  }

  private List<Integer> restoredNumbers() throws IOException {
    try (NvLog log = NvLog.builder(restored).openMode(OpenMode.READ_ONLY).open()) {
      return replayedNumbers(log);
    }
  }

  @OnEachMedium
  void anOpenLogIsBackedUpVerifiedAndRestored(Medium medium) throws IOException {
    long lsn = 0;
    try (NvLog log = archiving(home, medium).open()) {
      for (int i = 0; i < 12; i++) {
        lsn = log.append(numbered(i, 100_000));
      }
      Tool.run("backup", ring(home), backup).exits(Exit.OK);
      log.append(numbered(12, 24));
      Tool again = Tool.run("backup", "--json", ring(home), backup).exits(Exit.OK);
      assertThat(again.numbers("summary", "copiedBytes")).containsExactly(64L);
      assertThat(again.numbers("summary", "lastLsn")).containsExactly(log.endLsn() - 1);
    }
    assertThat(Tool.run("verify", "--json", backup).exits(Exit.OK).all("backup")).hasSize(2);
    assertThat(Tool.run("restore", "--to-lsn", lsn, backup, restored).exits(Exit.OK).out())
        .contains(restored + "-archive");
    assertThat(restoredNumbers()).isEqualTo(range(0, 12));
    Tool.run("verify", restored).exits(Exit.OK);
  }

  @Test
  void aClosedLogIsRestoredToATimeInARingOfAnotherSize() throws IOException {
    try (NvLog log = small(home).open()) {
      log.append(numbered(0, 10));
    }
    Instant time = Instant.now();
    Tool.run("backup", ring(home), backup).exits(Exit.OK);
    Tool.run("restore", "--to-time", time, "--capacity", "1.5 MiB", backup, restored)
        .exits(Exit.OK);
    assertThat(restoredNumbers()).containsExactly(0);
    assertThat(NvLog.describe(restored).capacity()).isEqualTo(3 << 19);
  }

  @Test
  void damageAndMistakesAreNamed() throws IOException {
    try (NvLog log = small(home).open()) {
      log.append(numbered(0, 10));
      log.backupTo(backup);
    }
    Tool.run("backup", restored, backup).fails(Exit.FAILED, restored.toString());
    Tool.run("backup", ring(home), ring(home)).fails(Exit.FAILED, "not a folder");
    Tool.run("restore", home, restored).fails(Exit.FAILED, "there is no backup here");
    Tool.run("restore", ring(home), backup).fails(Exit.FAILED, "not a folder");
    Tool.run("restore", backup, ring(home)).fails(Exit.FAILED, "overwrites nothing");
    Tool.run("restore", "--to-lsn", 9000, backup, restored).fails(Exit.FAILED, "to 4159");
    Tool.run("restore", "--capacity", "64", backup, restored).fails(Exit.USAGE, "1 MiB");
    Tool.run("restore", "--to-lsn", 1, "--to-time", "2027-1-1 0:00", backup, restored)
        .fails(Exit.USAGE, "not both");

    Path part = Files.write(backup.resolve("0000000000001000.nvpart"), new byte[64]);
    assertThat(Tool.run("verify", backup).exits(Exit.DAMAGED).out()).contains(part.toString());
    Tool.run("restore", backup, restored).fails(Exit.DAMAGED, "fails its checksum");
    assertThat(away).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2027-03-01T14:05:00Z",
        "2027-03-01t14:05z",
        " 2027-3-1 14:05 UTC",
        "2027-03-01 15:05:00,000+01:00",
        "2027-03-01 9:05:00 -0500",
        "2027-03-01 16:05:00.0+02"
      })
  void timesAreReadAsPeopleAndLogFilesWriteThem(String text) {
    assertThat(new TimeConverter().convert(text)).isEqualTo("2027-03-01T14:05:00Z");
  }

  @Test
  void aTimeWithNoOffsetIsLocalAndAnUnclearOneIsRefused() {
    assertThat(new TimeConverter().convert("2027-01-15 14:05"))
        .isEqualTo(LocalDateTime.of(2027, 1, 15, 14, 5).atZone(ZoneId.systemDefault()).toInstant());
    for (String text : List.of("14:05", "2027-03-01", "1/3/2027 14:05", "2027-02-30 14:05", "")) {
      assertThatThrownBy(() -> new TimeConverter().convert(text))
          .isInstanceOf(TypeConversionException.class);
    }
  }
}
