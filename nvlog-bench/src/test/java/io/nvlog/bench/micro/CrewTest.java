package io.nvlog.bench.micro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.bench.contender.Target;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An instrument that miscounted would make every figure wrong. */
final class CrewTest {
  private static final Duration TURN = Duration.ofMillis(20);

  private static volatile byte[] garbage;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyCommitIsCountedOnceAndOnTheKindOfThreadAskedFor(boolean virtual) throws Exception {
    var commits = new LongAdder();
    Target.Writer writer =
        () -> {
          assertThat(Thread.currentThread().isVirtual()).isEqualTo(virtual);
          commits.increment();
          LockSupport.parkNanos(1000);
          return 0;
        };
    var crew = new Crew(targetOf(writer), new Load(5, virtual, 1, 8, 0), 3);
    long counted = 0;
    while (counted < 100) {
      counted += crew.turn(5, TURN).commits();
    }
    assertThat(crew.commits()).isEqualTo(commits.sum()).isGreaterThanOrEqualTo(counted);
    assertThat(crew.times().getTotalCount()).isBetween(1L, commits.sum() / 3);
  }

  @Test
  void theHeapThatAWriterAllocatesIsCounted() throws Exception {
    var crew = new Crew(targetOf(() -> (garbage = new byte[1000]).length), Load.appends(1, 8), 1);
    long commits = 0;
    long bytes = 0;
    while (commits < 100_000) {
      Turn turn = crew.turn(1, TURN);
      commits += turn.commits();
      bytes += turn.writerHeap();
    }
    assertThat(bytes / commits).isBetween(250L, 4000L); // the two are not read at one instant
  }

  @Test
  void aTurnOutlastsAStall() throws Exception {
    Target.Writer slow =
        () -> {
          LockSupport.parkNanos(50_000_000);
          return 0;
        };
    var crew = new Crew(targetOf(slow), Load.appends(1, 8), 1);
    assertThat(crew.turn(1, Duration.ofMillis(1)).commits()).isPositive();
  }

  @Test
  void aWritersFailureEndsTheTurn() throws IOException {
    Target.Writer writer =
        () -> {
          throw new IOException("no space");
        };
    var crew = new Crew(targetOf(writer), Load.appends(3, 8), 1);
    assertThatThrownBy(() -> crew.turn(3, TURN))
        .isInstanceOf(IOException.class)
        .hasMessage("no space");
  }

  private static Target targetOf(Target.Writer writer) {
    return new Target() {
      @Override
      public Writer writer(int thread, int threads, byte[] payload) {
        return writer;
      }

      @Override
      public void close() {}
    };
  }
}
