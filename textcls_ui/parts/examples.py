"""Texts to try, written for this project. The first of each task is what the app opens on."""

from textcls_core.system.messages import Message

_CHINESE_ARTICLE = (
    "随着秋季客流高峰到来，南部山区的一条古道徒步线路本周正式向游客开放。这条线路全长约四十公里，沿途串起六个传统村落、"
    "两处瀑布和一片高山茶园，走完全程大约需要三天。当地旅游部门介绍，古道过去是运送茶叶和食盐的商路，公路修通以后逐渐荒废，"
    "部分路段被杂草和塌方掩埋。修复工程历时两年，尽量沿用原有的石板，只在陡坡和溪流处加装了护栏与木桥。\n"
    "开放首日，入口处的游客中心一早就排起了队。为了保护沿线环境，景区实行预约制，每天最多接待两千人，"
    "门票可以提前七天在网上购买，老人和儿童免票。工作人员提醒，山里早晚温差大，午后常有阵雨，"
    "游客最好穿防滑的登山鞋，带上雨衣和保暖衣物。体力有限的游客可以选择其中八公里的精华段，半天即可往返，"
    "终点有接驳车直达县城的汽车站。\n"
    "古道也给沿线村庄带来了新的生意。过去一年，六个村子共开出四十多家民宿和农家餐馆，不少是在外打工的年轻人回乡办起来的。"
    "他们把闲置的老宅改成客房，保留木梁和天井，又添了热水和网络。一位民宿经营者说，假期的房间半个月前就订满了，"
    "客人多来自周边城市，一般住上两晚，走的时候还会带些茶叶、笋干和蜂蜜。村里的老人则当起了向导，"
    "给游客讲路边的凉亭、石碑和老桥的来历。\n"
    "多家旅行社已经推出配套的产品，既有周末两日游，也有面向亲子家庭的采茶和观星行程，价格从三百元到一千二百元不等。"
    "业内人士分析，近年来游客不再满足于在热门景点拍照留念，更愿意放慢脚步，在一个地方多住几天，"
    "徒步、露营和乡村度假因此持续升温。不过，这类线路的接待能力有限，一旦客流集中，停车、如厕和垃圾清运都容易出问题。\n"
    "对此，景区在沿途设置了十二个补给点和应急电话，并安排巡护员每天分段巡查。游客进山时可以领取一只垃圾袋，"
    "出山时交回，就能换一包当地的新茶。景区还规定，古道两侧不得生火，也不得在指定营地以外过夜；遇到暴雨或大雾，线路将临时关闭，"
    "已购门票全额退还。按照计划，古道明年还将向北延伸二十公里，与邻县的温泉度假区相连，届时游客可以从任意一端进山，"
    "不必再走回头路。旅游部门还打算在淡季举办山地越野赛和摄影节，让民宿在冬天也有客人，"
    "并把门票收入的一部分留给沿线各村，用于修缮老屋和养护步道。"
)
_ENGLISH_ARTICLE = (
    "Subject: Weather satellite reaches orbit after a week of delays\n\n"
    "A new weather satellite lifted off before dawn on Tuesday, after high winds and a faulty valve had kept the "
    "rocket on the pad for a week. The first stage burned for two and a half minutes and fell into the sea as planned. "
    "An hour later the upper stage released the spacecraft, and a ground station confirmed that its solar panels had "
    "opened.\n\n"
    "The satellite will circle the Earth from pole to pole, fourteen times a day, at a height of about 800 kilometres. "
    "Its instruments measure the temperature and moisture of the atmosphere, which forecasters need in order to follow "
    "storms far from land. Engineers will spend three months testing them before any data are released.\n\n"
    "The mission cost a fifth more than its budget, and critics say that several small satellites would have been "
    "cheaper. The space agency answers that the old craft, launched twelve years ago, is almost out of fuel."
)

_CHINESE_REVIEWS = {
    "short": "房间有点小，但是很干净。前台也很热情。",
    "praise": "上周带父母来住了两晚。房间宽敞干净，窗外就是湖景。前台很热情，还主动帮我们升级了房型。"
    "下次来还会选这里。",
    "complaint": "等了四十分钟才办好入住。房间里一股霉味，空调整夜嗡嗡响。打了三次电话也没人来修，实在让人失望。",
    "negation": "订之前还担心隔音不好，结果一点也不吵。房间不算大，但是没有什么可挑剔的。",
    "mixed-opinion": "位置确实方便，出门就是地铁站。可惜设施太旧，洗澡水忽冷忽热。早餐还行，这个价格我不会再来了。",
    "sarcasm": "真是太棒了，花八百块就能整夜欣赏隔壁的电视声，还免费送一只蟑螂。",
    "repeats": "房间隔音太差。隔音太差，不过早餐很丰盛。总之隔音太差，下次不会再住。",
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
    "repeats": "The sound was terrible. The sound was terrible, but the acting was fine. In short, the sound was "
    "terrible.",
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
        "article": _CHINESE_ARTICLE,
    },
    "20newsgroups": {
        "space": "Subject: Launch window for the lunar probe\n\nDoes anyone know why the mission slipped to March? I "
        "read that the upper stage could not reach the planned orbit with the heavier payload.",
        "computers": "Subject: Second IDE drive not found\n\nI added a second hard disk to my 486 and the BIOS sees "
        "only the first. The jumpers are set to master and slave. Could the controller card be at fault?",
        "two-topics": "Subject: Selling my bike to pay for season tickets\n\nHonda 750, new tyres, helmet included. "
        "Make me an offer before the playoffs start, because I am not missing another hockey game.",
        "article": _ENGLISH_ARTICLE,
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
    "repeats": Message("Repetition"),
    "article": Message("Full article"),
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
