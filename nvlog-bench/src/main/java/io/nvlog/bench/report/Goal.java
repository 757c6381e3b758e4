package io.nvlog.bench.report;

import static io.nvlog.bench.support.Table.decimal;
import static io.nvlog.bench.support.Table.duration;

import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.contender.Style;
import io.nvlog.bench.micro.Job;
import io.nvlog.bench.micro.Measurement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A ratio that nvlog sets out to reach, between jobs that took turns in one heat.
 *
 * @param style how the current version commits
 * @param rivals it is compared with the fastest of these, and all of them must have been measured
 */
record Goal(String heat, Style style, Kind kind, double limit, Rivals rivals) {
  /** How close to the disk's bandwidth counts as being at it. */
  private static final double AT_BANDWIDTH = 0.9;

  enum Kind {
    /** Its rate over the rival's is at least the limit. */
    RATE,
    /** Its time over the rival's is at most the limit. */
    TIME,
    /** As {@link #RATE}, or else it writes about as many bytes a second as the disk takes. */
    RATE_OR_BANDWIDTH
  }

  record Rivals(String name, List<Predicate<Job>> each) {}

  /** Tells whether the goal cannot be judged without a job of its heat. */
  boolean needs(Job job) {
    return isSubject(job)
        || rivals.each.stream().anyMatch(rival -> rival.test(job))
        || (kind == Kind.RATE_OR_BANDWIDTH && isBandwidth(job));
  }

  Verdict judge(List<Measurement> all) {
    String target =
        "%s%s %sx %s%s"
            .formatted(
                style == Style.BATCH ? "a batch: " : "",
                kind == Kind.TIME ? "time at most" : "rate at least",
                decimal(limit).replaceFirst("\\.?0+$", ""),
                rivals.name,
                kind == Kind.RATE_OR_BANDWIDTH ? ", or 0.9x the disk's bandwidth" : "");
    Optional<Measurement> subject = find(all, this::isSubject);
    var found = new ArrayList<Measurement>();
    rivals.each.forEach(rival -> find(all, rival).ifPresent(found::add));
    if (subject.isEmpty() || found.size() < rivals.each.size()) {
      return Verdict.notMeasured(heat, target);
    }
    Measurement ours = subject.orElseThrow();
    Measurement theirs =
        found.stream().max(Comparator.comparingDouble(Measurement::perSecond)).orElseThrow();
    double lead = ours.perSecond() / theirs.perSecond();
    boolean met = kind == Kind.TIME ? 1 / lead <= limit : lead >= limit;
    String error = ours.timing().errorOver(theirs.timing().rates());
    String measured =
        decimal(kind == Kind.TIME ? 1 / lead : lead) + (error.isEmpty() ? "x" : "x +/-" + error);
    Optional<Measurement> disk = find(all, Goal::isBandwidth);
    if (kind == Kind.RATE_OR_BANDWIDTH && disk.isPresent()) {
      double share = ours.bytesPerSecond() / disk.orElseThrow().bytesPerSecond();
      met |= share >= AT_BANDWIDTH;
      measured += "; " + decimal(share) + "x the bandwidth";
    }
    String tails =
        duration((double) ours.timing().p999()) + " / " + duration((double) theirs.timing().p999());
    return Verdict.of(heat, target, measured, tails, met);
  }

  private boolean isSubject(Job job) {
    return job.isCurrent() && job.style() == style;
  }

  private static boolean isBandwidth(Job job) {
    return job.contender() == Contender.BARE_STREAM;
  }

  private Optional<Measurement> find(List<Measurement> all, Predicate<Job> wanted) {
    return all.stream().filter(one -> one.heat().equals(heat) && wanted.test(one.job())).findAny();
  }
}
