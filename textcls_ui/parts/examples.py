"""Texts to try, written for this project. The first of each task is what the app opens on."""

from textcls_core.system.messages import Message

REPEATED = {  # a review, and the phrase that it repeats
    "zh": (
        "房间隔音太差，半夜被走廊吵醒。隔音太差，不过早餐很丰盛。隔音太差，前台态度倒是很好。总之隔音太差，下次不会再住。",
        "隔音太差",
    ),
    "en": (
        "The sound was terrible and I missed half the jokes. The sound was terrible, but the acting was wonderful. "
        "The sound was terrible, though the ending moved me. In short the sound was terrible, so I cannot recommend "
        "it.",
        "sound was terrible",
    ),
}

_CHINESE_REVIEWS = {
    "short": "房间有点小，但是很干净。前台也很热情。",
    "praise": "上周带父母来住了两晚。房间宽敞干净，窗外就是湖景。前台很热情，还主动帮我们升级了房型。"
    "下次来还会选这里。",
    "complaint": "等了四十分钟才办好入住。房间里一股霉味，空调整夜嗡嗡响。打了三次电话也没人来修，实在让人失望。",
    "negation": "订之前还担心隔音不好，结果一点也不吵。房间不算大，但是没有什么可挑剔的。",
    "mixed-opinion": "位置确实方便，出门就是地铁站。可惜设施太旧，洗澡水忽冷忽热。早餐还行，这个价格我不会再来了。",
    "sarcasm": "真是太棒了，花八百块就能整夜欣赏隔壁的电视声，还免费送一只蟑螂。",
}
_ENGLISH_REVIEWS = {
    "short": "The plot is thin, but the cast is wonderful. I loved every minute.",
    "praise": "I went in knowing nothing about this film. The two leads are wonderful together, and the script trusts "
    "its audience. The last scene has stayed with me all week. See it on the biggest screen you can find.",
    "complaint": "Two hours have never felt so long. The plot makes no sense and the dialogue is painfully wooden. "
    "Half the cinema had left before the end, and I envied them.",
    "negation": "It is not the disaster that the critics promised. I was never bored, and there is not a bad "
    "performance in it.",
    "mixed-opinion": "The photography is gorgeous and the music is even better. Sadly the story runs out after half an "
    "hour. I admired a great deal of it, but I would not sit through it again.",
    "sarcasm": "What a masterpiece. I have always wanted to pay good money to watch paint dry in slow motion.",
}

EXAMPLES = {
    "zh-reviews": _CHINESE_REVIEWS,
    "hotel-reviews": _CHINESE_REVIEWS,
    "en-reviews": _ENGLISH_REVIEWS,
    "imdb": _ENGLISH_REVIEWS,
    "bilingual-reviews": {
        "in-chinese": _CHINESE_REVIEWS["praise"],
        "in-english": _ENGLISH_REVIEWS["complaint"],
        "negation": _ENGLISH_REVIEWS["negation"],
        "mixed-opinion": _CHINESE_REVIEWS["mixed-opinion"],
    },
    "thucnews-titles": {
        "sport": "主队加时赛绝杀对手 时隔八年重返季后赛",
        "education": "多所高校公布考研复试分数线 调剂下周开始",
        "two-topics": "退役球星投资网络游戏公司 上市首日股价大涨",
        "misleading-word": "楼市下半场开哨 开发商降价抢分",
    },
    "sogou-news": {
        "travel": "假期将至，古镇各家客栈的预订量明显上升。景区新开了两条夜游线路，游客凭门票可免费乘船。"
        "旅行社建议错峰出行。",
        "health": "医生提醒，入冬后高血压患者应坚持每天测量血压，不要自行停药。饮食宜清淡，"
        "出现头晕等症状要及时到医院就诊。",
        "two-topics": "今年高校毕业生人数再创新高。不少学校开设了就业指导课，"
        "邀请企业的招聘经理讲解如何写简历、怎样准备面试。",
    },
    "20newsgroups": {
        "space": "Subject: Launch window for the lunar probe\n\nDoes anyone know why the mission slipped to March? I "
        "read that the upper stage could not reach the planned orbit with the heavier payload.",
        "computers": "Subject: Second IDE drive not found\n\nI added a second hard disk to my 486 and the BIOS sees "
        "only the first. The jumpers are set to master and slave. Could the controller card be at fault?",
        "two-topics": "Subject: Selling my bike to pay for season tickets\n\nHonda 750, new tyres, helmet included. "
        "Make me an offer before the playoffs start, because I am not missing another hockey game.",
    },
}
FOR_LANGUAGE = {"zh": _CHINESE_REVIEWS, "en": _ENGLISH_REVIEWS, "mixed": EXAMPLES["bilingual-reviews"]}

TITLES = {
    "short": Message("Short"),
    "praise": Message("Praise"),
    "complaint": Message("Complaint"),
    "negation": Message("Negation"),
    "mixed-opinion": Message("Mixed opinion"),
    "sarcasm": Message("Sarcasm"),
    "in-chinese": Message("In Chinese"),
    "in-english": Message("In English"),
    "sport": Message("Sport"),
    "education": Message("Education"),
    "two-topics": Message("Two topics"),
    "misleading-word": Message("Misleading word"),
    "travel": Message("Travel"),
    "health": Message("Health"),
    "space": Message("Space"),
    "computers": Message("Computers"),
}
