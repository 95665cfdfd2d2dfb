"""English function words, which say little about the sense of a word near them."""

STOPWORDS = frozenset(
    """a about above after against all also am among an and another any anyone anything are as at
    be because been before being below between both but by can could d did do does doing down
    during each either especially etc every everyone everything for from had has have having he her
    here hers herself him himself his how i if in into is it its itself just ll m may me might more
    most much must my myself neither no nor not of off on once one only onto or other our ours out
    over own re s shall she should so some someone something such t than that the their theirs them
    themselves then there these they this those through to too under until up upon us used usually
    ve very was we were what when where whether which while who whom whose why will with within
    without would you your yours yourself aren couldn didn doesn don hadn hasn isn shouldn wasn
    weren wouldn""".split()
)
