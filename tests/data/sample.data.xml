<?xml version="1.0" encoding="UTF-8"?>
<corpus lang="en">
<text id="d0">
<sentence id="d0.s0">
<wf lemma="the" pos="DET">The</wf>
<instance id="d0.s0.t0" lemma="bank" pos="NOUN">bank</instance>
<instance id="d0.s0.t1" lemma="give_up" pos="VERB">gave up</instance>
<wf lemma="its" pos="PRON">its</wf>
<instance id="d0.s0.t2" lemma="loan" pos="NOUN">loans</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
<sentence id="d0.s1">
<instance id="d0.s1.t0" lemma="zorblet" pos="NOUN">Zorblets</instance>
<instance id="d0.s1.t1" lemma="swim" pos="VERB">swim</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
</text>
</corpus>
