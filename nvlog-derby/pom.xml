<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.nvlog</groupId>
    <artifactId>nvlog-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>nvlog-derby</artifactId>
  <name>nvlog-derby</name>
  <description>nvlog as the transaction log of unmodified Apache Derby.</description>

  <dependencies>
    <dependency>
      <groupId>io.nvlog</groupId>
      <artifactId>nvlog-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.derby</groupId>
      <artifactId>derby</artifactId>
    </dependency>
    <dependency>
      <groupId>io.nvlog</groupId>
      <artifactId>nvlog-core</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <!-- Not only tools: applications need its EmbeddedDriver and its data sources. -->
      <groupId>org.apache.derby</groupId>
      <artifactId>derbytools</artifactId>
      <version>${derby.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.derby</groupId>
      <artifactId>derbynet</artifactId>
      <version>${derby.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.derby</groupId>
      <artifactId>derbyclient</artifactId>
      <version>${derby.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <!-- Before the pool, so that its older slf4j-api does not win. -->
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.17</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
      <version>6.3.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <!-- The one class that has to run on an older JVM, to say that the rest cannot. -->
            <id>gate</id>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <release>11</release>
              <compileSourceRoots>${project.basedir}/src/main/java11</compileSourceRoots>
              <annotationProcessorPaths combine.self="override"/>
              <compilerArgs combine.self="override">
                <arg>${lint.javac}</arg>
                <arg>-Werror</arg>
                <arg>-J-XX:TieredStopAtLevel=1</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <!-- No module-info: this builds on packages that Derby's module does not export. -->
              <Automatic-Module-Name>io.nvlog.derby</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <!-- Creates the database that the soft-upgrade test starts from. -->
            <id>fetch-older-derby</id>
            <phase>generate-test-resources</phase>
            <goals>
              <goal>copy</goal>
            </goals>
            <configuration>
              <skip>${maven.test.skip}</skip>
              <artifactItems>
                <artifactItem>
                  <groupId>org.apache.derby</groupId>
                  <artifactId>derby</artifactId>
                  <version>10.14.2.0</version>
                </artifactItem>
              </artifactItems>
              <outputDirectory>${project.build.directory}/older-derby</outputDirectory>
              <stripVersion>true</stripVersion>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The tests boot Derby hundreds of times, and never stay in one place long enough for
               the optimizing compiler to pay. -->
          <argLine>--enable-native-access=ALL-UNNAMED -XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <configuration>
          <!-- The other public classes are for Derby to create, and not for applications. -->
          <sourceFileIncludes>
            <sourceFileInclude>**/NvLogStatus.java</sourceFileInclude>
            <sourceFileInclude>io/nvlog/derby/package-info.java</sourceFileInclude>
          </sourceFileIncludes>
        </configuration>
      </plugin>
      <plugin>
        <groupId>com.github.siom79.japicmp</groupId>
        <artifactId>japicmp-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
