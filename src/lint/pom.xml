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

  <artifactId>nvlog-lint</artifactId>
  <name>nvlog-lint</name>
  <description>Checks the format and the style of the whole tree.</description>
  <packaging>pom</packaging>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <tree>${project.basedir}/../..</tree>
    <formatter.action>check</formatter.action>
    <formatter.phase>${phase.style}</formatter.phase>
    <formatter.version>1.36.1</formatter.version>
    <formatter.jar>${settings.localRepository}/com/google/googlejavaformat/google-java-format/${formatter.version}/google-java-format-${formatter.version}-all-deps.jar</formatter.jar>
  </properties>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <dependencies>
          <!-- Fetches ${formatter.jar}. It runs in a child JVM, as it parses with the JDK's own javac. -->
          <dependency>
            <groupId>com.google.googlejavaformat</groupId>
            <artifactId>google-java-format</artifactId>
            <version>${formatter.version}</version>
            <classifier>all-deps</classifier>
          </dependency>
        </dependencies>
        <executions>
          <execution>
            <id>name-skipped-tests</id>
            <phase>none</phase>
          </execution>
          <execution>
            <id>format</id>
            <phase>${formatter.phase}</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <arguments>
                <argument>-XX:TieredStopAtLevel=1</argument>
                <argument>Format.java</argument>
                <argument>${formatter.jar}</argument>
                <argument>${formatter.action}</argument>
                <argument>${tree}</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-checkstyle-plugin</artifactId>
        <version>3.6.0</version>
        <dependencies>
          <dependency>
            <groupId>com.puppycrawl.tools</groupId>
            <artifactId>checkstyle</artifactId>
            <version>12.3.1</version>
          </dependency>
        </dependencies>
        <executions>
          <execution>
            <id>checkstyle</id>
            <phase>${phase.style}</phase>
            <goals>
              <goal>check</goal>
            </goals>
            <configuration>
              <configLocation>checkstyle.xml</configLocation>
              <sourceDirectories>
                <sourceDirectory>${tree}</sourceDirectory>
              </sourceDirectories>
              <excludes>**/module-info.java,**/internal/libpmem/**,**/target/**</excludes>
              <includeResources>false</includeResources>
              <includeTestResources>false</includeTestResources>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>format</id>
      <properties>
        <formatter.action>rewrite</formatter.action>
        <formatter.phase>process-sources</formatter.phase>
      </properties>
    </profile>
  </profiles>
</project>
