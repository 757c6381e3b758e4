package io.nvlog.bench.report;

import static io.nvlog.bench.support.Table.ratio;

import io.nvlog.bench.contender.Contender.Kind;
import io.nvlog.bench.micro.Measurement;
import io.nvlog.bench.oltp.Configuration;
import io.nvlog.bench.oltp.Result;
import io.nvlog.bench.support.Section;
import io.nvlog.bench.support.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Lists every measurement in which another log had a higher rate than nvlog. */
final class Losses {
  private Losses() {}

  static Section find(Collection<Outcome> outcomes) {
    var table = new Table("part", "faster log", "nvlog's rate over its");
    for (Outcome outcome : outcomes) {
      Map<String, List<String>> byRival = new LinkedHashMap<>();
      inAppends(outcome.figures().measurements(), byRival);
      inOltp(outcome.figures().oltp(), byRival);
      byRival.forEach(
          (rival, cases) -> table.row(outcome.part().toString(), rival, String.join("; ", cases)));
    }
    return table.section(
        Stream.concat(
                Stream.of("The floors are left out, as they are not logs."),
                outcomes.stream().flatMap(run -> Stream.of(run.memory(), run.conditions())))
            .distinct()
            .toArray(String[]::new));
  }

  private static void inAppends(List<Measurement> all, Map<String, List<String>> byRival) {
    var pivot = new Pivot(all);
    for (Measurement rival : all) {
      Kind kind = rival.job().contender().kind();
      if (kind == Kind.SCHEME || kind == Kind.PEER) {
        double nvlog = rival.nvlogAmong(all).map(Measurement::perSecond).orElse(Double.NaN);
        note(byRival, rival.job().label(), pivot.column(rival), nvlog, rival.perSecond());
      }
    }
  }

  private static void inOltp(List<Result> all, Map<String, List<String>> byRival) {
    for (Result nvlog : all) {
      for (Result rival : all) {
        if (nvlog.configuration() == Configuration.NVLOG
            && !rival.configuration().usesNvlog()
            && rival.asCase().equals(nvlog.asCase())) {
          String load =
              "%s, %d%% reads, %d %s"
                  .formatted(
                      rival.benchmark().label(),
                      rival.readPercent(),
                      rival.clients(),
                      rival.clients() == 1 ? "client" : "clients");
          note(
              byRival,
              rival.configuration().label(),
              load,
              nvlog.transactionsPerSecond(),
              rival.transactionsPerSecond());
        }
      }
    }
  }

  private static void note(
      Map<String, List<String>> byRival, String rival, String load, double ours, double theirs) {
    if (ours < theirs) {
      byRival
          .computeIfAbsent(rival, _ -> new ArrayList<>())
          .add(ratio(ours, theirs) + " at " + load);
    }
  }
}
