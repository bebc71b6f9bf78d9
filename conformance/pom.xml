<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.accrete</groupId>
    <artifactId>accrete-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>accrete-conformance</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.accrete</groupId>
      <artifactId>accrete-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.accrete</groupId>
      <artifactId>accrete-duckdb</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>org.dhatim</groupId>
      <artifactId>fastexcel</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Each test gives its engine one thread, and three modules wait for this one. -->
          <forkCount>2</forkCount>
          <argLine>${test.jvm} ${test.seeds}</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
