package io.nvlog.bench.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class TableTest {
  @Test
  void wordsAlignLeftAndNumbersRight() {
    var table = new Table("log", "rate", "ratio");
    table.row("floor", Table.whole(1234567.8), Table.ratio(1, 1));
    table.row("a", Table.whole(5), Table.ratio(25, 2));
    assertThat(table)
        .hasToString(
            """
            | log   |      rate |  ratio |
            |-------|----------:|-------:|
            | floor | 1,234,568 |  1.00x |
            | a     |         5 | 12.50x |
            """);
  }

  @ParameterizedTest
  @CsvSource({"0, 0 ns", "994, 990 ns", "996, 1 µs", "12345678, 12 ms", "2.61e10, 26 s"})
  void aTimeHasTwoDigitsAndTheUnitThatSuitsIt(double nanos, String text) {
    assertThat(Table.duration(nanos)).isEqualTo(text);
  }

  @Test
  void aRowOfTheWrongLengthIsRefused() {
    assertThatThrownBy(() -> new Table("a", "b").row("1"))
        .hasMessage("a row has 1 cells, but there are 2 columns");
  }
}
