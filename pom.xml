<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.nvlog</groupId>
  <artifactId>nvlog-parent</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>

  <name>nvlog</name>
  <description>A write-ahead log for the JVM, on persistent memory and on ordinary disks.</description>

  <!--
    mvn verify                      format check, Checkstyle, Error Prone, NullAway and all tests
    mvn -Pquick test                the tests alone
    mvn -Pformat process-sources    rewrite the sources with google-java-format
    mvn -q -Pdemo package           Derby on nvlog beside stock Derby, with a crash and a recovery

    docs/building.md has the rest.
    Maven itself may run on JDK 17. It finds an installed JDK 25 to compile and test with.
  -->

  <modules>
    <module>src/lint</module>
    <module>nvlog-core</module>
    <module>nvlog-derby</module>
    <module>src/cli</module>
    <module>nvlog-bench</module>
    <module>src/acceptance</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
    <maven.compiler.release>25</maven.compiler.release>

    <!-- When true, a test that needs libpmem fails without it instead of being skipped. -->
    <nvlog.requireLibpmem>false</nvlog.requireLibpmem>

    <tests.order>alphabetical</tests.order>
    <!-- A profile leaves a step out by binding it to "none". A skipped one would still be downloaded. -->
    <phase.sourcesAndJavadoc>package</phase.sourcesAndJavadoc>
    <phase.style>process-test-classes</phase.style>
    <phase.compatibility>none</phase.compatibility>

    <lint.dir>${maven.multiModuleProjectDirectory}/src/lint</lint.dir>
    <lint.run>true</lint.run>
    <!-- Left out: "restricted", which every foreign call trips, the generated ones included;
         "processing", which objects to any annotation that JMH's processor does not claim; and
         "path", as Derby's manifest lists optional jars. -->
    <lint.javac>-Xlint:all,-restricted,-processing,-path</lint.javac>
    <!-- Error Prone stops at the first file with a warning. To see them all: -Dlint.werror= -->
    <lint.werror>-Werror</lint.werror>
    <lint.errorprone>-Xplugin:ErrorProne -XepExcludedPaths:.*/(internal/libpmem|generated-sources)/.* -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=io.nvlog -XepOpt:NullAway:UnannotatedSubPackages=io.nvlog.internal.libpmem -XepOpt:NullAway:JSpecifyMode=true -XepOpt:NullAway:CustomInitializerAnnotations=org.openjdk.jmh.annotations.Setup -XepOpt:NullAway:ExternalInitAnnotations=picocli.CommandLine.Command -XepOpt:NullAway:ExcludedFieldAnnotations=org.openjdk.jmh.annotations.Param,picocli.CommandLine</lint.errorprone>

    <derby.version>10.17.1.0</derby.version>
    <jspecify.version>1.0.1</jspecify.version>
    <jspecify.jar>${settings.localRepository}/org/jspecify/jspecify/${jspecify.version}/jspecify-${jspecify.version}.jar</jspecify.jar>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.nvlog</groupId>
        <artifactId>nvlog-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.nvlog</groupId>
        <artifactId>nvlog-core</artifactId>
        <version>${project.version}</version>
        <type>test-jar</type>
        <scope>test</scope>
      </dependency>
      <dependency>
        <groupId>io.nvlog</groupId>
        <artifactId>nvlog-derby</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.apache.derby</groupId>
        <artifactId>derby</artifactId>
        <version>${derby.version}</version>
      </dependency>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>${jspecify.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>1.9.3</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.8.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-assembly-plugin</artifactId>
          <version>3.8.0</version>
        </plugin>
        <!-- A module that users depend on names the next two plugins, and japicmp. -->
        <plugin>
          <artifactId>maven-source-plugin</artifactId>
          <version>3.4.0</version>
          <executions>
            <execution>
              <id>sources</id>
              <phase>${phase.sourcesAndJavadoc}</phase>
              <goals>
                <goal>jar-no-fork</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-javadoc-plugin</artifactId>
          <version>3.12.0</version>
          <configuration>
            <!-- A sentence that covers a parameter or a result needs no tag that repeats it. -->
            <doclint>all,-missing</doclint>
            <failOnWarnings>true</failOnWarnings>
            <quiet>true</quiet>
            <!-- Maven's own JDK may be unable to read module-info.class, so javadoc is left to
                 find the module, and is told below where its one requirement is. -->
            <legacyMode>true</legacyMode>
            <excludePackageNames>io.nvlog.internal:io.nvlog.internal.*</excludePackageNames>
            <notimestamp>true</notimestamp>
            <locale>en</locale>
            <bottom>nvlog ${project.version}</bottom>
            <detectOfflineLinks>false</detectOfflineLinks>
            <additionalOptions>
              <additionalOption>--no-fonts</additionalOption>
              <additionalOption>--module-path "${jspecify.jar}"</additionalOption>
            </additionalOptions>
            <additionalJOptions>
              <additionalJOption>-J-XX:TieredStopAtLevel=1</additionalJOption>
              <additionalJOption>-J-XX:+UseSerialGC</additionalJOption>
            </additionalJOptions>
          </configuration>
          <executions>
            <execution>
              <id>javadoc</id>
              <phase>${phase.sourcesAndJavadoc}</phase>
              <goals>
                <goal>jar</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <groupId>com.github.siom79.japicmp</groupId>
          <artifactId>japicmp-maven-plugin</artifactId>
          <version>0.27.0</version>
          <configuration>
            <oldVersion>
              <file>
                <path>${compatibility.baseline}/${project.artifactId}.jar</path>
              </file>
            </oldVersion>
            <parameter>
              <onlyModified>true</onlyModified>
              <breakBuildOnBinaryIncompatibleModifications>true</breakBuildOnBinaryIncompatibleModifications>
              <breakBuildOnSourceIncompatibleModifications>true</breakBuildOnSourceIncompatibleModifications>
              <!-- japicmp does not know that nobody else can implement a sealed interface. -->
              <overrideCompatibilityChangeParameters>
                <overrideCompatibilityChangeParameter>
                  <compatibilityChange>METHOD_ADDED_TO_INTERFACE</compatibilityChange>
                  <binaryCompatible>true</binaryCompatible>
                  <sourceCompatible>true</sourceCompatible>
                  <semanticVersionLevel>MINOR</semanticVersionLevel>
                </overrideCompatibilityChangeParameter>
              </overrideCompatibilityChangeParameters>
              <ignoreMissingOldVersion>false</ignoreMissingOldVersion>
              <excludes>
                <exclude>io.nvlog.internal</exclude>
                <exclude>io.nvlog.derby.internal</exclude>
                <exclude>io.nvlog.derby.NvLogFactory</exclude>
              </excludes>
            </parameter>
          </configuration>
          <executions>
            <execution>
              <id>compatibility</id>
              <phase>${phase.compatibility}</phase>
              <goals>
                <goal>cmp</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.1</version>
          <configuration>
            <fork>true</fork>
            <compilerArgs>
              <arg>${lint.javac}</arg>
              <arg>${lint.werror}</arg>
              <arg>${lint.errorprone}</arg>
              <arg>-XDcompilePolicy=simple</arg>
              <arg>--should-stop=ifError=FLOW</arg>
              <!-- javac lives for seconds: the optimizing compiler would only slow it down. -->
              <arg>-J-XX:TieredStopAtLevel=1</arg>
              <arg>-J-XX:+UseSerialGC</arg>
              <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.api=ALL-UNNAMED</arg>
              <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.file=ALL-UNNAMED</arg>
              <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.main=ALL-UNNAMED</arg>
              <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.model=ALL-UNNAMED</arg>
              <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.parser=ALL-UNNAMED</arg>
              <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.processing=ALL-UNNAMED</arg>
              <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED</arg>
              <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.util=ALL-UNNAMED</arg>
              <arg>-J--add-opens=jdk.compiler/com.sun.tools.javac.code=ALL-UNNAMED</arg>
              <arg>-J--add-opens=jdk.compiler/com.sun.tools.javac.comp=ALL-UNNAMED</arg>
            </compilerArgs>
            <annotationProcessorPaths>
              <path>
                <groupId>com.google.errorprone</groupId>
                <artifactId>error_prone_core</artifactId>
                <version>2.54.0</version>
              </path>
              <path>
                <groupId>com.uber.nullaway</groupId>
                <artifactId>nullaway</artifactId>
                <version>0.14.4</version>
              </path>
            </annotationProcessorPaths>
          </configuration>
          <executions>
            <execution>
              <id>default-testCompile</id>
              <configuration>
                <useModulePath>false</useModulePath>
                <annotationProcessorPaths combine.self="override"/>
                <compilerArgs combine.self="override">
                  <arg>-J-XX:TieredStopAtLevel=1</arg>
                  <arg>-J-XX:+UseSerialGC</arg>
                </compilerArgs>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.6.1</version>
          <configuration>
            <useModulePath>false</useModulePath>
            <!-- Most tests keep one core busy. A fixed order lets the longest start first. -->
            <forkCount>2</forkCount>
            <runOrder>${tests.order}</runOrder>
            <argLine>--enable-native-access=ALL-UNNAMED -XX:+UseSerialGC</argLine>
            <systemPropertyVariables>
              <nvlog.requireLibpmem>${nvlog.requireLibpmem}</nvlog.requireLibpmem>
              <derby.stream.error.file>${project.build.directory}/derby-${surefire.forkNumber}.log</derby.stream.error.file>
            </systemPropertyVariables>
            <properties>
              <configurationParameters>
                jqwik.database = target/jqwik-database
                jqwik.reporting.onlyFailures = true
              </configurationParameters>
            </properties>
          </configuration>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <version>3.5.1</version>
          <configuration>
            <executable>java</executable>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>

    <plugins>
      <plugin>
        <artifactId>maven-toolchains-plugin</artifactId>
        <version>3.3.0</version>
        <executions>
          <execution>
            <!-- The plugin's error cannot be reworded, but Maven prints this id with it. -->
            <id>needs JDK 25; if none is found, install one from adoptium.net or set JAVA25_HOME</id>
            <goals>
              <goal>select-jdk-toolchain</goal>
            </goals>
            <configuration>
              <version>[25,)</version>
              <!-- Always name a toolchain, so that "java" below is never the one on the PATH. -->
              <useJdk>Never</useJdk>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <executions>
          <execution>
            <!-- Classes compiled without Error Prone must not look up to date to the next build. -->
            <id>forget-unchecked-classes</id>
            <phase>compile</phase>
            <goals>
              <goal>clean</goal>
            </goals>
            <configuration>
              <skip>${lint.run}</skip>
              <excludeDefaultDirectories>true</excludeDefaultDirectories>
              <filesets>
                <fileset>
                  <directory>${project.build.directory}/maven-status/maven-compiler-plugin/compile</directory>
                  <includes>
                    <include>*/inputFiles.lst</include>
                  </includes>
                </fileset>
              </filesets>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>name-skipped-tests</id>
            <phase>verify</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <arguments>
                <argument>-XX:TieredStopAtLevel=1</argument>
                <argument>${lint.dir}/SkippedTests.java</argument>
                <argument>${project.build.directory}/surefire-reports</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>ci</id>
      <properties>
        <nvlog.requireLibpmem>true</nvlog.requireLibpmem>
        <!-- Seconds for a module's tests, so that a hang fails the build. -->
        <surefire.timeout>1200</surefire.timeout>
      </properties>
    </profile>

    <profile>
      <id>quick</id>
      <properties>
        <phase.style>none</phase.style>
        <lint.run>false</lint.run>
        <lint.errorprone/>
        <phase.sourcesAndJavadoc>none</phase.sourcesAndJavadoc>
      </properties>
    </profile>

    <profile>
      <!-- nvlog-bench adds the step that runs the demo. -->
      <id>demo</id>
      <properties>
        <phase.style>none</phase.style>
        <lint.run>false</lint.run>
        <lint.errorprone/>
        <maven.test.skip>true</maven.test.skip>
        <phase.sourcesAndJavadoc>none</phase.sourcesAndJavadoc>
      </properties>
    </profile>

    <profile>
      <!-- src/compatibility/check builds the folder of older jars that this property names. -->
      <id>compatibility</id>
      <activation>
        <property>
          <name>compatibility.baseline</name>
        </property>
      </activation>
      <properties>
        <phase.compatibility>verify</phase.compatibility>
      </properties>
      <modules>
        <module>src/compatibility</module>
      </modules>
    </profile>
  </profiles>
</project>
