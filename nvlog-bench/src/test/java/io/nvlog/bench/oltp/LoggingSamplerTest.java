package io.nvlog.bench.oltp;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.bench.oltp.LoggingSampler.Activity;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class LoggingSamplerTest {
  private static final String TRANSACT = "io.nvlog.bench.oltp.Driver.transact";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "org.apache.derby.impl.store.raw.log.FileLogger",
        "io.nvlog.derby.internal.log.RingLogger"
      })
  void bothLogsAreHeldToOneRule(String logger) throws ClassNotFoundException {
    Class.forName(logger, false, getClass().getClassLoader()); // a renamed log would count as 0
    String logAndDo = logger + ".logAndDo";
    assertThat(classify("java.lang.Object.wait", logger + ".flush", TRANSACT))
        .isEqualTo(Activity.LOGGING);
    assertThat(classify("a.UpdateOperation.writeExternal", logAndDo, TRANSACT))
        .isEqualTo(Activity.LOGGING);
    assertThat(classify("a.StoredPage.storeRecord", "a.UpdateOperation.doMe", logAndDo, TRANSACT))
        .isEqualTo(Activity.OTHER_WORK);
    assertThat(classify("a.BTreeScan.fetchNext", TRANSACT)).isEqualTo(Activity.OTHER_WORK);
    assertThat(classify("a.EmbedConnection.prepareStatement")).isEqualTo(Activity.NO_TRANSACTION);
  }

  private static Activity classify(String... innermostFirst) {
    return LoggingSampler.classify(
        Stream.of(innermostFirst)
            .map(
                method -> {
                  int dot = method.lastIndexOf('.');
                  return new StackTraceElement(
                      method.substring(0, dot), method.substring(dot + 1), null, 0);
                })
            .toArray(StackTraceElement[]::new));
  }
}
