#!/bin/sh
[ "$(cat answer.txt)" = "$WANTED" ] && reward=1 || reward=0
echo $reward >/logs/verifier/reward.txt
