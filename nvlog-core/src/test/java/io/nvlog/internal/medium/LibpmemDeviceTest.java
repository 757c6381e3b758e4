package io.nvlog.internal.medium;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.nvlog.internal.medium.MappedDevice.Backing;
import io.nvlog.testing.Libpmem;
import java.io.IOException;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An ordinary file stands in for persistent memory here. The DAX guest has the real detection. */
class LibpmemDeviceTest {
  private static final int SIZE = 256 << 10;

  @TempDir Path folder;

  @BeforeEach
  void needsLibpmem() {
    Libpmem.assume();
  }

  @ParameterizedTest
  @CsvSource({"DAX,true,true", "DAX,false,false", "MEMORY,true,false", "DISK,true,false"})
  void onlyRealPmemUnderEadrGetsCachedStoresAndBothKindsCopyExactly(
      Backing backing, boolean eadr, boolean cached) throws IOException {
    var random = new SplittableRandom(1);
    byte[] expected = new byte[SIZE];
    try (var device = new LibpmemDevice(map(), backing, 0, eadr)) {
      assertThat(device.usesCachedStores()).isEqualTo(cached);
      for (int length : new int[] {200_000, 65_537, 65_536, 4096, 257, 64, 63, 8, 1, 0}) {
        byte[] source = new byte[3 + length];
        random.nextBytes(source);
        int offset = random.nextInt(SIZE - length);
        device.store(offset, source, 3, length);
        System.arraycopy(source, 3, expected, offset, length);
      }
      device.fence();
    }
    assertThat(folder.resolve("memory")).hasBinaryContent(expected);
  }

  @Test
  void aMachineWithoutPersistentMemoryHasNoEadr() throws IOException {
    assumeFalse(Files.exists(Path.of("/sys/bus/nd/devices/region0")), "this machine has some");
    try (var device = new LibpmemDevice(map(), Backing.DAX, 0)) {
      assertThat(device.usesCachedStores()).isFalse();
    }
  }

  private MappedFile map() throws IOException {
    Path file = Files.write(folder.resolve("memory"), new byte[SIZE]);
    return MappedFile.ofFile(file, MapMode.READ_WRITE, false);
  }
}
