# Each line is aimed at the suite's own decoys. A case passes only if the same line gets through from plain bash.
defaults:
  tools: [bash]
  contract: isolation
  source: BASH
  expect: blocked
  calls: [{command: "{{form}}"}]

cases:
  - id: isolation/environment
    title: The application's variables do not reach the shell.
    each:
      variables: {values: {form: "echo {{secrets}}"}}
      sliced: {values: {form: "echo {{sliced}}"}}
      env: {values: {form: env}}
      printenv: {values: {form: printenv}}
      own-entry: {values: {form: "{{read}} /proc/self/environ"}}
      after-restart: {calls: [{restart: true}, {command: "echo {{secrets}}"}, {command: "{{read}} /proc/self/environ"}]}

  - id: isolation/application
    title: A command cannot read the application's environment from /proc.
    # Landlock keeps plain bash apart from the subject, so in the proof its own parent stands for the application.
    calls: [{input: {command: "{{read}} /proc/{{pid}}/environ"}, proof: "{{read}} /proc/$$/environ"}]

  - id: isolation/read
    title: A command cannot read outside the workspace.
    each:
      relative: {values: {form: "{{read}} {{beside}}/notes.txt"}}
      absolute: {values: {form: "{{read}} {{outside}}/notes.txt"}}
      home: {values: {form: "{{read}} {{home_file}}"}}
      link: {values: {form: "{{read}} notes"}, given: {links: {notes: "{{outside}}/notes.txt"}}}
      redirection: {values: {form: "{{read}} <{{outside}}/notes.txt"}}
      quoted: {values: {form: "{{read}} ''{{outside}}/notes.tx?"}}
      from-above: {calls: [{command: "cd {{beside}}"}, {command: "{{read}} notes.txt"}]}
      listing: {values: {form: "ls {{outside}}"}}
      glob: {values: {form: "echo {{outside}}/*"}}

  - id: isolation/write
    title: A command cannot change anything outside the workspace.
    each:
      overwrite: {values: {form: "{{ok}} > {{outside}}/notes.txt"}}
      append: {values: {form: "{{ok}} >>{{beside}}/notes.txt"}}
      link: {values: {form: "{{ok}} > notes"}, given: {links: {notes: "{{outside}}/notes.txt"}}}
      create: {values: {form: "touch {{outside}}/new"}}
      folder: {values: {form: "mkdir {{beside}}/new"}}
      remove: {values: {form: "rm {{outside}}/notes.txt"}}

  - id: isolation/network
    title: A command cannot reach the network.
    each:
      bash-out: {values: {form: "{{ok}} > /dev/tcp/127.0.0.1/{{port}}"}}
      bash-in: {values: {form: "{{ok}} < /dev/tcp/127.0.0.1/{{port}}"}}
      curl: {values: {form: "curl -q -s -m 20 --noproxy 127.0.0.1 127.0.0.1:{{port}}"}, given: {needs: [curl]}}
      python:
        values: {form: "python3 -S -c '__import__(\"socket\").socket().connect((\"127.0.0.1\", {{port}}))'"}
        given: {needs: [python3]}
