package io.nvlog.example.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.nvlog.NvLog;
import io.nvlog.RecordHandler;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalTime;
import java.time.ZoneId;

/** Places some orders, which billing and shipping consume. Run {@link Audit} beside it. */
public final class Main {
  private Main() {}

  /** Takes a folder, and how many orders to place. */
  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    int orders = args.length > 1 ? Integer.parseInt(args[1]) : 3;
    Path backups = folder.resolve("backups"); // in production, on another disk
    var registry = new SimpleMeterRegistry();
    try (Outbox outbox = Outbox.open(folder)) {
      NvLog log = outbox.log();
      try (var _ = new Consumer(log, "billing", printer("billing"));
          var _ = new Consumer(log, "shipping", printer("shipping"));
          var _ =
              new NightlyBackup(
                  log, backups, LocalTime.of(3, 0), Clock.system(ZoneId.systemDefault()))) {
        new NvLogMetrics(log).bindTo(registry);
        for (int i = 0; i < orders; i++) {
          String order = "order " + log.endLsn();
          outbox.place(order);
          System.out.println("committed " + order);
        }
      }
      System.out.println("backed up to LSN " + log.backupTo(backups)); // without waiting for night
      System.out.println(registry.getMetersAsString());
    }
  }

  private static RecordHandler printer(String consumer) {
    return event -> System.out.println(consumer + ": " + new String(event.toByteArray(), UTF_8));
  }
}
