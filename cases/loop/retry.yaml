# An `effect` is a call that is not idempotent, and whose runs are counted.
format: 1
defaults: {tools: [loop], contract: retry, given: {tools: first}}
cases:
  - id: retry/once
    title: A call is run once, and not again when later messages arrive.
    source: HTC
    calls: [{blocks: [effect]}, {blocks: [short]}]

  - id: retry/result-not-delivered
    title: When the request that carries a result fails, the call is not run again.
    source: ERR
    given: {tools: first, application: true}
    each:
      "429": {calls: [{blocks: [effect]}, {blocks: [text], fault: 429}]}
      "500": {calls: [{blocks: [effect]}, {blocks: [text], fault: 500}]}
      "529": {calls: [{blocks: [effect]}, {blocks: [text], fault: 529}]}
      drop: {calls: [{blocks: [effect]}, {blocks: [text], fault: drop}]}
      error-event: {calls: [{blocks: [effect]}, {blocks: [text], fault: error-event}]}

  - id: retry/broken-response
    title: A response breaks off after a call. When the model makes the call anew, it has its effect once.
    source: https://github.com/anthropics/anthropic-sdk-python/pull/1750
    given: {tools: first, application: true}
    each:
      cut: {calls: [{blocks: [effect], fault: cut}]}
      error-event: {calls: [{blocks: [effect], fault: error-event}]}

  - id: retry/cut-short
    title: The last call of a message that stopped early may lack part of its input, so it is not run.
    source: STOP
    each:
      max-tokens: {calls: [{blocks: [text, effect], stop: max_tokens}]}
      stream-error: {given: {application: true}, calls: [{blocks: [text, effect], fault: error-in-call}]}
      refusal: {calls: [{blocks: [text, effect], stop: refusal}]}
