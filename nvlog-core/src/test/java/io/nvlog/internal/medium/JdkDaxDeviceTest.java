package io.nvlog.internal.medium;

import static org.assertj.core.api.Assertions.assertThat;

import io.nvlog.hostile.OtherJvm;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledOnOs(OS.LINUX)
class JdkDaxDeviceTest {
  public static void main(String[] args) {
    System.out.println(JdkDaxDevice.canFlush());
  }

  @ParameterizedTest
  @CsvSource({"0,false", "1,false", "3,false", "4,true"})
  void theJdkFlushesOnlyWithTheC2Compiler(int topTier, String expected) throws IOException {
    OtherJvm jvm = new OtherJvm().with("_JAVA_OPTIONS", "-XX:TieredStopAtLevel=" + topTier);
    assertThat(jvm.runMain(JdkDaxDeviceTest.class, List.of()).output()).endsWith(expected);
  }
}
