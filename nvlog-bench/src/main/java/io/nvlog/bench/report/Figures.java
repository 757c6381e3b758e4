package io.nvlog.bench.report;

import io.nvlog.bench.micro.Measurement;
import io.nvlog.bench.oltp.Result;
import io.nvlog.bench.support.Section;
import java.util.List;
import java.util.Map;

/**
 * What one part measured. Each part fills in only what it has.
 *
 * @param allocated the bytes that the writer allocates for an append, by medium
 * @param sections its tables, ready to show
 */
public record Figures(
    List<Measurement> measurements,
    List<Result> oltp,
    Map<String, Double> allocated,
    List<Section> sections) {
  static Figures of(Section section) {
    return new Figures(List.of(), List.of(), Map.of(), List.of(section));
  }
}
