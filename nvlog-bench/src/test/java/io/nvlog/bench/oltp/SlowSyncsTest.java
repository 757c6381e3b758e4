package io.nvlog.bench.oltp;

import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.bench.support.ChildJvm;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

final class SlowSyncsTest {
  @FunctionalInterface
  private interface Call {
    void run() throws IOException;
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void everyKindOfSyncSleepsAndPlainWritesDoNot(@TempDir Path folder) throws Exception {
    String option = SlowSyncs.jvmOption(Duration.ofHours(1), folder);
    List<String> file = List.of(folder.resolve("file").toString());
    try (var child = ChildJvm.start(SlowSyncsTest.class, List.of(option), file)) {
      assertThat(child.result().lines())
          .containsExactly(
              "write returns",
              "channel write returns",
              "rwd write sleeps",
              "DSYNC write sleeps",
              "sync sleeps",
              "force sleeps",
              "asynchronous force sleeps",
              "mapped force sleeps");
    }
  }

  @SuppressWarnings("resource") // the JVM ends with the syncs still asleep
  public static void main(String[] args) throws IOException {
    Path path = Path.of(args[0]);
    var file = new RandomAccessFile(args[0], "rw");
    watch("write", () -> file.write(new byte[8]));
    watch("channel write", () -> file.getChannel().write(ByteBuffer.allocate(8), 0));
    watch("rwd write", () -> new RandomAccessFile(args[0], "rwd").write(new byte[8]));
    watch("DSYNC write", () -> FileChannel.open(path, WRITE, DSYNC).write(ByteBuffer.allocate(8)));
    watch("sync", () -> file.getFD().sync());
    watch("force", () -> FileChannel.open(path, WRITE).force(false));
    watch("asynchronous force", () -> AsynchronousFileChannel.open(path, WRITE).force(false));
    watch(
        "mapped force", () -> file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 8).force());
  }

  private static void watch(String name, Call call) {
    Runnable task =
        () -> {
          try {
            call.run();
            System.out.println(name + " returns");
          } catch (IOException e) {
            System.out.println(name + " fails: " + e);
          }
        };
    Thread thread = Thread.ofPlatform().daemon().start(task);
    while (thread.isAlive()) {
      if (thread.getState() == Thread.State.TIMED_WAITING) {
        System.out.println(name + " sleeps");
        return;
      }
      Thread.yield();
    }
  }
}
