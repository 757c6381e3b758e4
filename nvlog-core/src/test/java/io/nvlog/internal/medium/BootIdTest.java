package io.nvlog.internal.medium;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BootIdTest {
  @TempDir Path folder;

  @Test
  void onlyASystemThatOffersNoBootIdGivesZero() throws IOException {
    Path file = folder.resolve("boot_id");
    assertThat(SystemDisk.readBootId(file)).isZero();

    Files.writeString(file, new UUID(6, 3) + "\n");
    assertThat(SystemDisk.readBootId(file)).isEqualTo(5);
  }

  @Test
  void aFailedReadDoesNotPassForAnotherBoot() {
    assertThatThrownBy(() -> SystemDisk.readBootId(folder)).isInstanceOf(IOException.class);
  }
}
