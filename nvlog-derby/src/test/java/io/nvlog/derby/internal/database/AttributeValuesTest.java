package io.nvlog.derby.internal.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.Medium;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AttributeValuesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "64m",
        "64M",
        "64 MB",
        "64MiB",
        " 64 mib ",
        "65536k",
        "67108864",
        "67108864 B",
        "0.0625g"
      })
  void readsSizesAsPeopleTypeThem(String size) throws Exception {
    assertThat(AttributeValues.capacity("size", size)).isEqualTo(64 << 20);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "m", "64", "-64m", "1023k", "17t", "64 megs", "64mi", "18446744073776660480"})
  void refusesOtherSizesByName(String size) {
    assertThatThrownBy(() -> AttributeValues.capacity("size", size))
        .cause()
        .hasMessageContaining("size=" + size + " is not valid");
  }

  @ParameterizedTest
  @CsvSource({"200, 200", "200ms, 200", "200 MS, 200", "1.5s, 1500", "0, 0"})
  void readsTimes(String time, long millis) throws Exception {
    assertThat(AttributeValues.millis("time", time)).isEqualTo(millis);
  }

  @ParameterizedTest
  @ValueSource(strings = {"emulated-pmem", "emulated_pmem", "EMULATED_PMEM", "EmulatedPmem"})
  void readsAMediumInAnySpelling(String medium) throws Exception {
    assertThat(AttributeValues.medium("medium", medium)).isEqualTo(Medium.EMULATED_PMEM);
  }
}
