<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.nvlog</groupId>
    <artifactId>nvlog-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>nvlog-cli</artifactId>
  <name>nvlog-cli</name>
  <description>The command-line tool, as one jar that needs no other file.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <phase.tool>package</phase.tool>
    <library.target>${project.basedir}/../../nvlog-core/target</library.target>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.nvlog</groupId>
      <artifactId>nvlog-core</artifactId>
    </dependency>
    <dependency>
      <!-- Only for the label that says whose a ring is, which needs no Derby. -->
      <groupId>io.nvlog</groupId>
      <artifactId>nvlog-derby</artifactId>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>io.nvlog</groupId>
      <artifactId>nvlog-core</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.jr</groupId>
      <artifactId>jackson-jr-objects</artifactId>
      <version>2.22.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <!-- The launcher runs on an old Java, and finds a JDK 25. The goal "compile" would make
                 its folder this module's classes, so "testCompile" builds it. -->
            <id>compile-launcher</id>
            <phase>${phase.tool}</phase>
            <goals>
              <goal>testCompile</goal>
            </goals>
            <configuration>
              <skip>false</skip>
              <release>8</release>
              <compileSourceRoots>
                <root>${project.basedir}/src/main/java8</root>
              </compileSourceRoots>
              <outputDirectory>${project.build.directory}/launcher-classes</outputDirectory>
              <annotationProcessorPaths combine.self="override"/>
              <compilerArgs combine.self="override">
                <arg>${lint.javac},-options</arg>
                <arg>${lint.werror}</arg>
                <arg>-J-XX:TieredStopAtLevel=1</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <forkCount>1</forkCount>
          <argLine>--enable-native-access=ALL-UNNAMED -XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <executions>
          <execution>
            <id>tool</id>
            <phase>${phase.tool}</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>assembly.xml</descriptor>
              </descriptors>
              <finalName>nvlog-cli</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <archive>
                <manifest>
                  <mainClass>io.nvlog.cli.Launcher</mainClass>
                  <addDefaultEntries>false</addDefaultEntries>
                </manifest>
                <manifestEntries>
                  <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
                  <Implementation-Version>${project.version}</Implementation-Version>
                </manifestEntries>
              </archive>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <executions>
          <execution>
            <!-- The manual, and its readers' scripts, look for the tool beside the library's jar. -->
            <id>copy-the-tool</id>
            <phase>${phase.tool}</phase>
            <goals>
              <goal>copy-resources</goal>
            </goals>
            <configuration>
              <outputDirectory>${library.target}</outputDirectory>
              <overwrite>true</overwrite>
              <resources>
                <resource>
                  <directory>${project.build.directory}</directory>
                  <includes>
                    <include>nvlog-cli.jar</include>
                  </includes>
                </resource>
              </resources>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.6.1</version>
        <executions>
          <execution>
            <id>test-the-jars</id>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
            <configuration>
              <useModulePath>false</useModulePath>
              <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
              <systemPropertyVariables>
                <nvlog.libraryJar>${library.target}/nvlog-core-${project.version}.jar</nvlog.libraryJar>
                <nvlog.mavenJavaHome>${java.home}</nvlog.mavenJavaHome>
              </systemPropertyVariables>
              <properties>
                <configurationParameters>jqwik.database = target/jqwik-database</configurationParameters>
              </properties>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- The demo does not need the tool. -->
      <id>demo</id>
      <properties>
        <maven.main.skip>true</maven.main.skip>
        <phase.tool>none</phase.tool>
      </properties>
    </profile>
  </profiles>
</project>
