package io.nvlog.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A cut that lost nothing would let every test that relies on it pass. */
class LoopMountTest {
  @ParameterizedTest
  @EnumSource
  void aCutKeepsWhatWasSyncedAndLosesTheRest(LoopMount.Type type, @TempDir Path folder)
      throws IOException {
    try (LoopMount disk = LoopMount.create(folder, type)) {
      Path file = disk.root().resolve("file");
      try (var output = new FileOutputStream(file.toFile())) {
        output.write(Logs.bytes("synced"));
        output.getFD().sync();
        output.write(Logs.bytes(" and cached"));
      }
      disk.cutPower();
      assertThatIOException().isThrownBy(() -> Files.writeString(file, "too late"));

      disk.remount();
      assertThat(file).hasContent("synced");
    }
  }
}
