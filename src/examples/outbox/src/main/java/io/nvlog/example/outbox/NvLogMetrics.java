package io.nvlog.example.outbox;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.nvlog.LogStatistics;
import io.nvlog.NvLog;
import io.nvlog.SubscriptionInfo;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;

/**
 * Shows a log's statistics in Micrometer. It depends on nothing else here, so it can be copied.
 * Bind it again after a new subscription, which then gets its gauges too.
 */
public final class NvLogMetrics implements MeterBinder {
  private final NvLog log;
  private final Tags tags;

  /** Tags every meter with the name of the log's file. */
  public NvLogMetrics(NvLog log) {
    this.log = log;
    this.tags = Tags.of("log", String.valueOf(log.file().getFileName()));
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    gauge(registry, "nvlog.running", tags, all -> all.running() ? 1 : 0);
    gauge(registry, "nvlog.fill", tags, LogStatistics::fill);
    gauge(registry, "nvlog.archive.bytes", tags, LogStatistics::archiveBytes);
    gauge(registry, "nvlog.archive.lag.bytes", tags, LogStatistics::archiveLagBytes);
    counter(registry, "nvlog.commits", LogStatistics::commits);
    counter(registry, "nvlog.written.bytes", LogStatistics::bytesWritten);
    counter(registry, "nvlog.space.waits", LogStatistics::spaceWaits);
    counter(registry, "nvlog.background.errors", LogStatistics::backgroundErrors);
    FunctionTimer.builder(
            "nvlog.syncs",
            log,
            it -> it.statistics().syncs(),
            it -> (double) it.statistics().syncTime().toNanos(),
            TimeUnit.NANOSECONDS)
        .tags(tags)
        .register(registry);
    TimeGauge.builder(
            "nvlog.syncs.longest",
            log,
            TimeUnit.NANOSECONDS,
            it -> (double) it.statistics().longestSync().toNanos())
        .tags(tags)
        .register(registry);
    for (SubscriptionInfo subscription : log.statistics().subscriptions()) {
      String name = subscription.name();
      Tags named = tags.and("subscription", name);
      gauge(registry, "nvlog.subscription.lag.bytes", named, of(name, SubscriptionInfo::lagBytes));
      gauge(
          registry,
          "nvlog.subscription.invalidated",
          named,
          of(name, one -> one.invalidated() ? 1 : 0));
    }
  }

  /** A subscription that has been dropped has no figure. */
  private static ToDoubleFunction<LogStatistics> of(
      String name, ToDoubleFunction<SubscriptionInfo> figure) {
    return all ->
        all.subscriptions().stream()
            .filter(one -> one.name().equals(name))
            .mapToDouble(figure)
            .findAny()
            .orElse(Double.NaN);
  }

  private void gauge(
      MeterRegistry registry, String name, Tags its, ToDoubleFunction<LogStatistics> figure) {
    Gauge.builder(name, log, it -> figure.applyAsDouble(it.statistics()))
        .tags(its)
        .register(registry);
  }

  private void counter(
      MeterRegistry registry, String name, ToDoubleFunction<LogStatistics> figure) {
    FunctionCounter.builder(name, log, it -> figure.applyAsDouble(it.statistics()))
        .tags(tags)
        .register(registry);
  }
}
