package io.nvlog.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

final class BackupCommandTest extends CommandTestBase {
  @Test
  @EnabledOnOs(OS.LINUX)
  void printsARowForABackupAndForARestore() throws Exception {
    assertThat(succeed("backup --disk @ --mebibytes 2 --turns 1"))
        .containsPattern("backup +\\|.*x \\|")
        .containsPattern("restore and open \\|.*x \\|");
  }
}
