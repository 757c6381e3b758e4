package io.nvlog.bench.report;

import static io.nvlog.bench.support.Table.ratio;

import io.nvlog.bench.contender.Contender.Kind;
import io.nvlog.bench.micro.Measurement;
import io.nvlog.bench.support.Section;
import io.nvlog.bench.support.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Lists every heat in which another log had a higher rate than nvlog. A floor is no log. */
final class Losses {
  private Losses() {}

  static Section find(Collection<Outcome> outcomes) {
    var table = new Table("comparison", "faster log", "nvlog's rate as a multiple of its rate");
    for (Outcome outcome : outcomes) {
      List<Measurement> all = outcome.figures().measurements();
      var pivot = new Pivot(all);
      Map<String, List<String>> byRival = new LinkedHashMap<>();
      for (Measurement rival : all) {
        double ours = rival.nvlogAmong(all).map(Measurement::perSecond).orElse(Double.NaN);
        boolean isLog = rival.job().contender().kind() != Kind.FLOOR;
        if (isLog && !rival.job().isCurrent() && ours < rival.perSecond()) {
          byRival
              .computeIfAbsent(rival.job().label(), _ -> new ArrayList<>())
              .add(ratio(ours, rival.perSecond()) + " at " + pivot.column(rival));
        }
      }
      byRival.forEach(
          (rival, cases) -> table.row(outcome.part().title(), rival, String.join("; ", cases)));
    }
    return table.section();
  }
}
