package io.nvlog.bench.report;

import io.nvlog.bench.micro.Measurement;
import io.nvlog.bench.oltp.Result;
import io.nvlog.bench.scenario.Idle;
import io.nvlog.bench.support.Section;
import java.util.List;

/**
 * What one part measured. Each part fills in only what it has.
 *
 * @param section its table, ready to show
 */
public record Figures(
    List<Measurement> measurements, List<Result> oltp, List<Idle> idle, Section section) {
  static Figures of(Section section) {
    return of(List.of(), section);
  }

  static Figures of(List<Measurement> measurements, Section section) {
    return new Figures(measurements, List.of(), List.of(), section);
  }
}
