package io.nvlog.example.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.nvlog.NvLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OutboxTest {
  @TempDir Path folder;

  @Test
  void afterAKillBothConsumersAndTheAuditHaveEveryOrder() throws Exception {
    Outbox.open(folder).close();
    Process audit = start(Audit.class, folder.toString());
    try {
      List<String> printed = new ArrayList<>(runService(1_000_000, 137));
      printed.addAll(runService(1, 0));
      List<String> orders = after("committed ", printed);
      assertThat(orders).hasSizeGreaterThan(700);
      assertThat(after("billing: paid ", printed)).containsAll(orders);
      assertThat(after("shipping: paid ", printed)).containsAll(orders);

      List<String> audited = new ArrayList<>();
      while (!audited.contains("audit: paid " + orders.getLast())) {
        audited.add(audit.inputReader().readLine());
        assertThat(audited.getLast()).startsWith("audit: ");
      }
      assertThat(after("audit: paid ", audited)).doesNotHaveDuplicates().containsAll(orders);
    } finally {
      audit.destroyForcibly().waitFor();
    }
  }

  @Test
  void theNightlyBackupRestoresTheEventsAndEachConsumersPlace() throws Exception {
    Path backups = folder.resolve("backups");
    try (Outbox outbox = Outbox.open(folder.resolve("live"))) {
      outbox.log().subscribe("shipping").close();
      outbox.place("a");
      assertThat(consume(outbox.log(), "billing")).containsExactly("placed a", "paid a");
      outbox.place("b");
      Clock night = Clock.fixed(Instant.parse("2030-01-01T02:59:59.900Z"), ZoneOffset.UTC);
      try (var _ = new NightlyBackup(outbox.log(), backups, LocalTime.of(3, 0), night)) {
        while (Files.notExists(backups)) {
          Thread.sleep(10);
        }
      }
    }
    try (Outbox outbox = Outbox.restore(backups, folder.resolve("restored"))) {
      assertThat(consume(outbox.log(), "billing")).containsExactly("placed b", "paid b");
      assertThat(consume(outbox.log(), "shipping")).hasSize(4);
    }
  }

  @Test
  void theMetricsShowLagAndAStop() throws Exception {
    var registry = new SimpleMeterRegistry();
    Outbox outbox = Outbox.open(folder);
    try (outbox) {
      outbox.log().subscribe("billing").close();
      new NvLogMetrics(outbox.log()).bindTo(registry);
      var lag = registry.get("nvlog.subscription.lag.bytes").tag("subscription", "billing").gauge();
      outbox.place("a");
      assertThat(lag.value()).isEqualTo(64);
      consume(outbox.log(), "billing");
      assertThat(lag.value()).isZero();
      assertThat(registry.get("nvlog.commits").functionCounter().count()).isEqualTo(1);
      assertThat(registry.get("nvlog.running").gauge().value()).isEqualTo(1);
    }
    assertThat(registry.get("nvlog.running").gauge().value()).isZero();
    assertThat(outbox.log().statistics().failure()).isEmpty();
  }

  private static List<String> consume(NvLog log, String name) throws IOException {
    List<String> events = new ArrayList<>();
    new Consumer(log, name, event -> events.add(new String(event.toByteArray(), UTF_8))).close();
    return events;
  }

  private static List<String> after(String prefix, List<String> lines) {
    return lines.stream()
        .filter(line -> line.startsWith(prefix))
        .map(line -> line.substring(prefix.length()))
        .toList();
  }

  /** Kills the service at its 700th order. */
  private List<String> runService(int orders, int expectedStatus) throws Exception {
    Process service = start(Main.class, folder.toString(), Integer.toString(orders));
    List<String> printed = new ArrayList<>();
    try (var output = service.inputReader()) {
      int committed = 0;
      for (String line; (line = output.readLine()) != null; ) {
        printed.add(line);
        if (line.startsWith("committed ") && ++committed == 700) {
          service.toHandle().destroyForcibly(); // unlike Process's own, leaves the pipe readable
        }
      }
      assertThat(service.waitFor()).as("the status after %s", printed).isEqualTo(expectedStatus);
    } finally {
      service.destroyForcibly();
    }
    return printed;
  }

  private static Process start(Class<?> main, String... args) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Stream<String> jvm =
        Stream.of(java, "-cp", System.getProperty("java.class.path"), main.getName());
    var builder = new ProcessBuilder(Stream.concat(jvm, Stream.of(args)).toList());
    builder.environment().remove("JAVA_TOOL_OPTIONS"); // the JVM would print a line about it
    return builder.redirectErrorStream(true).start();
  }
}
