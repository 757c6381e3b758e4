package io.nvlog.internal.follow;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.NvLog;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Host;
import io.nvlog.testing.Logs;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatchedRingTest {
  @Test
  void aResizeJustAfterTheMappingIsNoticed(@TempDir Path folder) throws IOException {
    Logs.small(folder).open().close();
    Path ring = Logs.ring(folder);
    InvocationHandler resizeAfterEachMapping =
        (_, method, arguments) -> {
          Object result = method.invoke(Host.system().disk(), arguments);
          if (method.getName().equals("observe")) {
            NvLog.resize(ring, NvLog.describe(ring).capacity() + Logs.MIB);
          }
          return result;
        };
    Disk disk =
        (Disk)
            Proxy.newProxyInstance(
                Disk.class.getClassLoader(), new Class<?>[] {Disk.class}, resizeAfterEachMapping);

    try (WatchedRing watched = WatchedRing.open(disk, ring)) {
      assertThat(watched.isReplaced()).isTrue();
    }
  }
}
